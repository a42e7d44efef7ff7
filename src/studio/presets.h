// The studio's named materials.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "material/material.h"

namespace raywright {

inline constexpr std::string_view kDefaultPreset = "plastic";

std::vector<std::string> preset_names();

/// `color` replaces the preset's own. Glass takes on that colour over a fraction of `model_size`.
Material preset_material(std::string_view name, std::optional<Color> color, double model_size);

}  // namespace raywright
