#include "image/levels.h"

#include <fmt/format.h>

namespace raywright {

std::string hex_code(Color color) {
  const Rgba8 levels = to_levels(linear_to_srgb(color));
  return fmt::format("#{:02x}{:02x}{:02x}", levels.r, levels.g, levels.b);
}

}  // namespace raywright
