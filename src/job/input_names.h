// Finding inputs, and telling them apart by name.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <vector>

namespace raywright {

/// With every model under each folder in its place, in order. Hidden files are left out, and so are Lua
/// scenes, since no one has asked for them to be run. A folder with none is an error.
std::vector<std::filesystem::path> with_folders_opened(std::span<const std::filesystem::path> inputs);

/// A file's stem. Where stems are the same, the whole name; where those are too, its folders as well, as far
/// up as they differ. Empty for a file that was named before.
std::vector<std::filesystem::path> distinct_names(std::span<const std::filesystem::path> inputs);

/// The paths of files that are all different, from the nearest folder that holds them all.
std::vector<std::filesystem::path> from_common_folder(std::vector<std::filesystem::path> files);

std::map<std::filesystem::path, int> count_by_folder(std::span<const std::filesystem::path> files);

}  // namespace raywright
