#include "math/warp.h"

#include <numeric>

namespace raywright {

double fill_table(std::span<const float> weights, std::span<TableCell> table) {
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  const auto cells = static_cast<double>(weights.size());
  double sum = 0;
  for (size_t cell = 0; cell < weights.size(); ++cell) {
    table[cell].below = static_cast<float>(total > 0 ? sum / total : static_cast<double>(cell) / cells);
    sum += weights[cell];
  }
  table.back() = {1, 0};
  uint32_t guide = 0;
  for (size_t cell = 0; cell < weights.size(); ++cell) {
    while (table[guide + 1].below <= static_cast<double>(cell) / cells) ++guide;
    table[cell].guide = guide;
  }
  return total;
}

}  // namespace raywright
