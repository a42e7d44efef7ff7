// The ZIP archive that holds the parts of a 3MF file.
#pragma once

#include <map>

#include "io/readers.h"
#include "io/zip_archive.h"

namespace raywright::threemf {

/// For a part that is held whole, such as a texture.
inline constexpr uint64_t kMaxWholePartBytes = uint64_t{1} << 30;

/// The one spelling of a part's name: in lower case, unescaped, and without "/" or "./" in front.
std::string part_key(std::string_view name);

/// Several threads may read parts at once.
class Package {
 public:
  /// The file's bytes must outlive the package.
  explicit Package(const ModelFile& file);

  bool has(std::string_view part) const { return entries_.contains(part_key(part)); }
  /// The first part whose name ends so; empty if there is none.
  std::string first_ending_in(std::string_view suffix) const;

  /// Unpacks a part a piece at a time.
  void stream(std::string_view part, const std::function<void(std::string_view)>& take) const;
  std::string read(std::string_view part) const;

  /// "file: part", for messages.
  std::string place(std::string_view part) const { return archive_.place(part); }

 private:
  const ZipArchive::Entry& entry_of(std::string_view part) const;

  ZipArchive archive_;
  std::map<std::string, const ZipArchive::Entry*> entries_;
};

}  // namespace raywright::threemf
