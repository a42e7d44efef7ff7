// How much CPU time a container may use. Linux's control groups limit that without hiding any core.
#pragma once

#include <filesystem>
#include <optional>

namespace raywright {

/// In cores, rounded up: the least that this process's group or any above it allows, under version 1 or 2.
/// Nothing if there is no limit, or none can be read. `root` is the folder that holds `proc` and `sys`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace raywright
