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
  table.back().below = 1;
  // By the arithmetic that draws a cell, so that rounding cannot leave it out.
  const auto count = static_cast<int>(weights.size());
  int guide = 0;
  for (int share = 0; share <= count; ++share) {
    while (guide + 1 < count && cell_at(table[guide + 1].below, count) < share) ++guide;
    table[share].guide = guide;
  }
  return total;
}

}  // namespace raywright
