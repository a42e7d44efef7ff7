// Colours as people type them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "image/color.h"

namespace raywright {

std::vector<std::string> color_names();

/// A name, or sRGB as "#rrggbb" or "#rgb", with or without the sign.
std::optional<Color> parse_color(std::string_view text);

}  // namespace raywright
