#include "io/zip_folder.h"

#include <fstream>

#include "base/words.h"
#include "scene/model_limits.h"

namespace raywright {

ZippedFiles files_in(const ZipArchive& archive) {
  ZippedFiles files;
  for (const ZipArchive::Entry& entry : archive.entries()) {
    std::string name = entry.name;
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path path = std::filesystem::path(name).relative_path().lexically_normal();
    if (std::ranges::count(path, "..") > 0)
      throw Error(archive.place(entry.name) + " leads out of the archive");
    const bool is_litter =
        std::ranges::count(path, "__MACOSX") > 0 || path.filename().native().starts_with("._");
    if (path.has_filename() && path != "." && !is_litter) files[path] = &entry;
  }
  return files;
}

ZipFolder::ZipFolder(const ZipArchive& archive, const ZippedFiles& files)
    : archive_(archive), packed_(files) {
  constexpr size_t kMostSteps = 200'000;
  size_t steps = 0;
  for (const auto& [name, entry] : files) steps += std::distance(name.begin(), name.end());
  check_limit(steps, kMostSteps, "names in the paths of the archive's files");
  for (const auto& [name, entry] : files) {
    // What the system cannot make, such as a name that is too long, will be missing if it is wanted.
    std::error_code ignored;
    create_directories((root_ / name).parent_path(), ignored);
    const std::ofstream empty(root_ / name);
  }
}

LoadOptions ZipFolder::adapted(const LoadOptions& options) {
  LoadOptions own = options;
  // Sites that pack a download often move its textures, so the first of its folders are all searched.
  constexpr size_t kMostFolders = 32;
  std::vector<std::filesystem::path> folders{root_};
  for (const auto& [name, entry] : packed_) {
    const std::filesystem::path folder = (root_ / name).parent_path();
    if (folders.size() < kMostFolders && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
  }
  own.readable_folders.insert(own.readable_folders.begin(), folders.begin(), folders.end());
  own.warn = [this, warn = options.warn](const std::string& message) { warn(reworded(message)); };
  own.on_read = [this, on_read = options.on_read](const std::filesystem::path& path) {
    if (const std::filesystem::path name = inside(path); !name.empty()) return unpack(name);
    if (on_read) on_read(path);
  };
  own.on_sought = [this, on_sought = options.on_sought](const std::filesystem::path& path) {
    if (on_sought && inside(path).empty()) on_sought(path);
  };
  return own;
}

std::string ZipFolder::reworded(std::string message) const {
  const std::string from = root_.string() + "/", to = archive_.place("");
  for (size_t at = message.find(from); at != std::string::npos; at = message.find(from, at + to.size()))
    message.replace(at, from.size(), to);
  return printable(message);
}

std::filesystem::path ZipFolder::inside(const std::filesystem::path& path) const {
  const std::filesystem::path name = path.lexically_normal().lexically_relative(root_);
  return name.empty() || *name.begin() == ".." ? std::filesystem::path() : name;
}

void ZipFolder::unpack(const std::filesystem::path& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = packed_.find(name);
  if (found == packed_.end()) return;
  // Not write_file, which would wait for the disk.
  std::ofstream file(root_ / name, std::ios::binary);
  archive_.stream(*found->second, [&](std::string_view piece) { file << piece; });
  if (!file.flush())
    throw Error(archive_.place(name.native()) +
                " cannot be unpacked into the temporary folder, which may be full");
  packed_.erase(found);
}

}  // namespace raywright
