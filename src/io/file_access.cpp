#include "io/file_access.h"

#include <algorithm>
#include <span>

#include "base/file.h"
#include "base/words.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

/// Empty if the system cannot tell, as for a loop of links.
fs::path resolve_links(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, ignored), ignored);
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  // The system would end the name at a null, and so open another file than the one that was checked.
  return path.native().find('\0') == std::string::npos && fs::is_regular_file(path, ignored);
}

/// `folder / name`, unless only an entry that differs from it in case exists; of several, the least.
fs::path entry_ignoring_case(const fs::path& folder, const fs::path& name) {
  std::error_code ignored;
  if (fs::exists(folder / name, ignored)) return folder / name;
  fs::path best;
  for (const fs::path& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path other = entry.filename();
    if (equals_ignoring_case(other.native(), name.native()) && (best.empty() || other < best)) best = other;
  }
  return folder / (best.empty() ? name : best);
}

}  // namespace

FileAccess::FileAccess(const fs::path& owner, const LoadOptions& options)
    : on_read_(options.on_read), on_sought_(options.on_sought) {
  const fs::path home = resolve_links(owner.parent_path());
  // `textures` stays unresolved: a link of that name in a downloaded archive could point anywhere.
  folders_ = {home, entry_ignoring_case(home.parent_path(), "textures")};
  for (const fs::path& folder : options.readable_folders) folders_.push_back(resolve_links(folder));
}

fs::path FileAccess::find(std::string_view name, const fs::path& folder) const {
  constexpr size_t kMostSteps = 64;
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const fs::path written(portable);
  const std::vector<fs::path> steps(written.begin(), written.end());

  std::vector<fs::path> starts{folder, entry_ignoring_case(folder, "textures")};
  starts.insert(starts.end(), folders_.begin(), folders_.end());
  // The longest tail of the name that leads to a file is the likeliest to be the one meant.
  for (size_t tail = std::min(steps.size(), kMostSteps); tail > 0; --tail) {
    for (fs::path path : starts) {
      for (const fs::path& step : std::span(steps).last(tail)) path = entry_ignoring_case(path, step);
      if (is_file(path) && permits(path)) return path;
    }
  }
  if (on_sought_) on_sought_(folder / written.filename());
  refuse(folder / written, name);
}

std::string FileAccess::read(const fs::path& path) const {
  if (!is_file(path) || !permits(path)) refuse(path, path.native());
  if (on_read_) on_read_(path);
  return read_file(path);
}

bool FileAccess::permits(const fs::path& path) const {
  const fs::path real = resolve_links(path);
  return std::ranges::any_of(folders_, [&](const fs::path& folder) {
    const fs::path inside = real.lexically_relative(folder);
    return !inside.empty() && *inside.begin() != "..";
  });
}

/// What lies outside gets the same words whether or not it exists.
void FileAccess::refuse(const fs::path& path, std::string_view name) const {
  if (!permits(path))
    throw Error(quote(name) + " is not found in the folders that may be read; --allow-read FOLDER adds one");
  if (on_sought_) on_sought_(path);
  throw Error(quote(name) + " is missing");
}

}  // namespace raywright
