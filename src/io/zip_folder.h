// A ZIP archive laid out as a temporary folder, so that a model finds its files in there by the usual rules.
#pragma once

#include <map>

#include "base/temp_folder.h"
#include "io/load.h"
#include "io/zip_archive.h"

namespace raywright {

/// An archive's entries, by relative paths that stay inside it.
using ZippedFiles = std::map<std::filesystem::path, const ZipArchive::Entry*>;

/// Leaves out folders, and what macOS adds. Throws if an entry leads out of the archive.
ZippedFiles files_in(const ZipArchive& archive);

/// Each entry is an empty file until it is read, and never a link.
class ZipFolder {
 public:
  /// The archive must outlive it.
  ZipFolder(const ZipArchive& archive, const ZippedFiles& files);

  const std::filesystem::path& path() const { return root_; }

  /// For reading a model in this folder, which must outlive the reading. `options` hear only of other files.
  LoadOptions adapted(const LoadOptions& options);

  /// With the archive's name in place of the folder's.
  std::string reworded(std::string message) const;

 private:
  /// Empty for a path outside the folder.
  std::filesystem::path inside(const std::filesystem::path& path) const;
  void unpack(const std::filesystem::path& name);

  const ZipArchive& archive_;
  TempFolder scratch_;
  /// A level down, since a model may also read beside its own folder.
  std::filesystem::path root_ = canonical(scratch_.path()) / "archive";
  std::mutex mutex_;
  ZippedFiles packed_;
};

}  // namespace raywright
