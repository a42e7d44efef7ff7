// Help with mistyped names.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace raywright {

/// "; did you mean 'radius'?" for the known name nearest to `typed`, or nothing if none is near.
std::string suggest(std::string_view typed, std::span<const std::string> known);

/// Up to `count` of the known names, the nearest first. One that holds `typed` is nearer than any other.
std::vector<std::string> nearest_names(std::string_view typed, std::span<const std::string> known,
                                       size_t count);

}  // namespace raywright
