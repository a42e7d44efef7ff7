#include "support/statistics.h"

#include <utility>
#include <vector>

namespace raywright {
namespace {

constexpr int kRows = 40;
constexpr int kColumns = 80;
constexpr double kTurn = 2 * std::numbers::pi;

/// Rows are even in angle, so that a lobe around a pole is resolved too.
size_t cell_of(Vec3d direction) {
  const double down = std::atan2(std::hypot(direction.x, direction.y), direction.z) / (kTurn / 2);
  const double around = std::atan2(direction.y, direction.x) / kTurn + 0.5;
  return std::min(static_cast<int>(down * kRows), kRows - 1) * kColumns +
         std::min(static_cast<int>(around * kColumns), kColumns - 1);
}

double integrate_cell(const std::function<float(Vec3f)>& pdf, int row, int column, int steps) {
  double sum = 0;
  for (int i = 0; i < steps; ++i) {
    const double down = (row + (i + 0.5) / steps) / kRows * kTurn / 2;
    for (int j = 0; j < steps; ++j) {
      const double around = ((column + (j + 0.5) / steps) / kColumns - 0.5) * kTurn;
      sum += std::sin(down) * pdf(to_float({std::sin(down) * std::cos(around),
                                            std::sin(down) * std::sin(around), std::cos(down)}));
    }
  }
  return sum * (kTurn / 2 / kRows) * (kTurn / kColumns) / (steps * steps);
}

/// Refines until the count is known far better than its own noise, as pdfs have edges.
double expected_count(const std::function<float(Vec3f)>& pdf, int row, int column, int samples) {
  double count = samples * integrate_cell(pdf, row, column, 3);
  for (int steps = 8; steps < 200; steps = steps * 2 + 1) {
    const double coarser = std::exchange(count, samples * integrate_cell(pdf, row, column, steps));
    if (std::abs(count - coarser) <= 0.03 * std::sqrt(count)) break;
  }
  return count;
}

}  // namespace

double chi_square_fit(const std::function<std::optional<Vec3f>(Vec2f)>& sample,
                      const std::function<float(Vec3f)>& pdf) {
  constexpr int kSamples = 1'000'000;
  constexpr double kLeastExpected = 5;
  std::vector<double> observed(size_t{kRows} * kColumns);
  Random random(1);
  for (int i = 0; i < kSamples; ++i) {
    if (const auto direction = sample({random.next_float(), random.next_float()}))
      observed[cell_of(to_double(*direction))] += 1;
  }
  constexpr int kMostSecondLooks = 400;
  int second_looks = 0;
  double statistic = 0;
  double cells = 0;
  double pooled_observed = 0;
  double pooled_expected = 0;
  for (int cell = 0; cell < kRows * kColumns; ++cell) {
    double expected = expected_count(pdf, cell / kColumns, cell % kColumns, kSamples);
    // An edge may have slipped between the points. A second, far finer look can only make the count truer.
    if (square(observed[cell] - expected) > 4 * expected && second_looks++ < kMostSecondLooks) {
      expected = kSamples * integrate_cell(pdf, cell / kColumns, cell % kColumns, 97);
    }
    if (expected < kLeastExpected) {
      pooled_observed += observed[cell];
      pooled_expected += expected;
    } else {
      statistic += square(observed[cell] - expected) / expected;
      cells += 1;
    }
  }
  statistic += square(pooled_observed - pooled_expected) / std::max(pooled_expected, kLeastExpected);
  // Wilson and Hilferty: the cube root of chi-square is very nearly normal.
  const double variance = 2 / (9 * cells);
  return std::erfc((std::cbrt(statistic / cells) - (1 - variance)) / std::sqrt(2 * variance)) / 2;
}

}  // namespace raywright
