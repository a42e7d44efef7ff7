#include "io/file_access.h"

#include <algorithm>
#include <mutex>
#include <span>
#include <unordered_map>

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

}  // namespace

class FileAccess::Listings {
 public:
  /// Where the steps lead, if anywhere.
  std::optional<fs::path> follow(const fs::path& start, std::span<const fs::path> steps) {
    std::optional<fs::path> path = start;
    for (size_t i = 0; path && i < steps.size(); ++i) path = entry_ignoring_case(*path, steps[i]);
    return path;
  }

  fs::path textures_in(const fs::path& folder) {
    return entry_ignoring_case(folder, "textures").value_or(folder / "textures");
  }

 private:
  /// By the name in lower case. Of several that differ only in case, it has the least.
  using Listing = std::unordered_map<std::string, std::string>;

  static Listing list(const fs::path& folder) {
    Listing listing;
    for (const std::string& name : names_starting_with(folder, "")) {
      std::string& least = listing[lower_case(name)];
      if (least.empty() || name < least) least = name;
    }
    return listing;
  }

  std::optional<fs::path> entry_ignoring_case(const fs::path& folder, const fs::path& name) {
    std::error_code ignored;
    if (fs::exists(folder / name, ignored)) return folder / name;
    const std::lock_guard lock(mutex_);
    const Listing*& listing = by_name_[folder];
    if (listing == nullptr) {
      // One folder may go by endlessly many names.
      const auto [entry, is_new] = by_real_name_.try_emplace(resolve_links(folder));
      if (is_new) entry->second = list(entry->first);
      listing = &entry->second;
    }
    const auto found = listing->find(lower_case(name.native()));
    return found != listing->end() ? std::optional(folder / found->second) : std::nullopt;
  }

  std::mutex mutex_;
  std::unordered_map<std::string, Listing> by_real_name_;
  std::unordered_map<std::string, const Listing*> by_name_;
};

FileAccess::FileAccess(const fs::path& owner, const LoadOptions& options)
    : listings_(std::make_shared<Listings>()), on_read_(options.on_read), on_sought_(options.on_sought) {
  const fs::path home = resolve_links(owner.parent_path());
  // `textures` stays unresolved: a link of that name in a downloaded archive could point anywhere.
  folders_ = {home, listings_->textures_in(home.parent_path())};
  for (const fs::path& folder : options.readable_folders) folders_.push_back(resolve_links(folder));
}

fs::path FileAccess::find(std::string_view name, const fs::path& folder) const {
  constexpr size_t kMostSteps = 64;
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const fs::path written(portable);
  const std::vector<fs::path> steps(written.begin(), written.end());

  std::vector<fs::path> starts{folder, listings_->textures_in(folder)};
  starts.insert(starts.end(), folders_.begin(), folders_.end());
  // The longest tail of the name that leads to a file is the likeliest to be the one meant.
  for (size_t tail = std::min(steps.size(), kMostSteps); tail > 0; --tail) {
    for (const fs::path& start : starts) {
      const std::optional<fs::path> path = listings_->follow(start, std::span(steps).last(tail));
      if (path && is_file(*path) && permits(*path)) return *path;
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
