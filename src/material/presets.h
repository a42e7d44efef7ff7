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

/// A preset's name, a colour in place of its own, or both.
struct Look {
  std::optional<std::string> material{};
  std::optional<Color> color{};

  bool is_set() const { return material || color; }
  bool operator==(const Look&) const = default;
};

/// From "glass", "#e8641b" or "matte,orange".
Look parse_look(const std::string& text);

/// Glass takes on its colour over a fraction of `model_size`.
Material preset_material(const Look& look, double model_size);

}  // namespace raywright
