// The ZIP archive that holds the parts of a 3MF file.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

struct zip;

namespace raywright::threemf {

inline constexpr uint64_t kMaxUnpackedBytes = uint64_t{16} << 30;
/// For a part that is held whole, such as a texture.
inline constexpr uint64_t kMaxWholePartBytes = uint64_t{1} << 30;

/// The one spelling of a part's name: in lower case, unescaped, and without "/" or "./" in front.
std::string part_key(std::string_view name);

/// Several threads may read parts at once.
class Package {
 public:
  /// The bytes must outlive the package. Errors name `file`.
  Package(std::string_view bytes, std::string file);

  bool has(std::string_view part) const { return entries_.contains(part_key(part)); }
  /// The first part whose name ends so; empty if there is none.
  std::string first_ending_in(std::string_view suffix) const;

  /// Unpacks a part a piece at a time.
  void stream(std::string_view part, const std::function<void(std::string_view)>& take) const;
  std::string read(std::string_view part) const;

  /// "file: part", for messages.
  std::string place(std::string_view part) const;

 private:
  struct Entry {
    std::string name;
    uint64_t number, size;
  };
  using Archive = std::unique_ptr<zip, void (*)(zip*)>;

  const Entry& entry_of(std::string_view part) const;
  /// An archive serves one thread at a time, and is slow to open if it has many parts, so idle ones are kept.
  Archive borrow_archive() const;

  std::string_view bytes_;
  std::string file_;
  std::map<std::string, Entry> entries_;
  mutable std::mutex mutex_;
  mutable std::vector<Archive> idle_;
};

}  // namespace raywright::threemf
