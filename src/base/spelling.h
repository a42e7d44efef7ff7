// Help with mistyped names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace raywright {

/// "; did you mean 'radius'?" for the known name nearest to `typed`, or nothing if none is near.
std::string suggest(std::string_view typed, std::span<const std::string> known);

}  // namespace raywright
