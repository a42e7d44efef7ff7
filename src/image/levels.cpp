#include "image/levels.h"

#include <fmt/format.h>

namespace raywright {

const LevelTable& level_values(bool is_srgb) {
  static const std::array<LevelTable, 2> kTables = [] {
    std::array<LevelTable, 2> tables{};
    for (size_t level = 0; level < tables[0].size(); ++level) {
      tables[0][level] = static_cast<float>(level) / 255;
      tables[1][level] = srgb_to_linear(tables[0][level]);
    }
    return tables;
  }();
  return kTables[is_srgb ? 1 : 0];
}

std::string hex_code(Color color) {
  const Rgba8 levels = to_levels(linear_to_srgb(color));
  return fmt::format("#{:02x}{:02x}{:02x}", levels.r, levels.g, levels.b);
}

}  // namespace raywright
