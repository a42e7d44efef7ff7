#include <gtest/gtest.h>

#include <set>

#include "math/sobol.h"
#include "math/unit_vector.h"
#include "math/warp.h"
#include "support/statistics.h"

namespace raywright {
namespace {

TEST(Sobol, EveryAlignedRunFillsEveryGridOfItsSize) {
  for (const uint32_t first : {0, 64, 4096}) {
    for (uint32_t dimension = 0; dimension < 8; ++dimension) {
      for (int columns = 1; columns <= 64; columns *= 2) {
        const int rows = 64 / columns;
        std::set<std::pair<int, int>> cells;
        for (uint32_t i = first; i < first + 64; ++i) {
          const Vec2f u = Sampler(77, i, 5).pair(dimension);
          cells.emplace(static_cast<int>(u.x * columns), static_cast<int>(u.y * rows));
        }
        EXPECT_EQ(cells.size(), 64U) << dimension << ' ' << columns;
      }
    }
  }
}

TEST(Sobol, DimensionsAreIndependentOfEachOther) {
  Estimate product;
  for (uint32_t pixel = 0; pixel < 4000; ++pixel) {
    double sum = 0;
    for (uint32_t i = 0; i < 16; ++i) {
      const Sampler sampler(pixel, i, 0);
      sum +=
          sampler.pair(0).x * sampler.pair(0).y * sampler.pair(1).x * sampler.pair(1).y * sampler.number(2);
    }
    product.add(sum / 16);
  }
  EXPECT_NEAR(product.mean(), 1.0 / 32, 3 * product.standard_error());
}

TEST(Turns, AgreeWithTheLibrary) {
  for (int i = 0; i <= 1000; ++i) {
    const float turns = static_cast<float>(i) / 1000;
    const double angle = 2 * std::numbers::pi * turns;
    const Vec2f point = on_circle(turns);
    EXPECT_NEAR(point.x, std::cos(angle), 5e-7);
    EXPECT_NEAR(point.y, std::sin(angle), 5e-7);
    EXPECT_NEAR(turns_of(3 * point.y, 3 * point.x), std::atan2(point.y, point.x) / (2 * std::numbers::pi),
                1e-7);
  }
}

TEST(UnitVector, ComesBackWithinItsStatedAngle) {
  Random random(3);
  for (int i = 0; i < 10000; ++i) {
    const Vec3f v = to_float(random_direction(random));
    EXPECT_LT(length(unpack_unit_vector(pack_unit_vector(v)) - v), radians(0.004));
  }
}

TEST(Table, DrawsCellsInProportionAndNeverAnEmptyOne) {
  const std::vector<float> weights{0, 1, 0, 0, 5, 2, 0};
  std::vector<TableCell> table(weights.size() + 1);
  EXPECT_EQ(fill_table(weights, table), 8);
  std::vector<float> counts(weights.size());
  for (int i = 0; i < 1024; ++i) {
    float u = static_cast<float>(i) / 1024;
    counts[sample_table(table, u)] += 1.0F / 128;
  }
  EXPECT_EQ(counts, weights);
}

TEST(ChiSquare, PassesARightPdfAndCatchesAPlantedBias) {
  const auto sample = [](Vec2f u) { return sample_cosine_hemisphere(u); };
  const auto pdf = [](float power) {
    return [=](Vec3f v) { return v.z > 0 ? (power + 1) / 2 * kInvPi * std::pow(v.z, power) : 0; };
  };
  EXPECT_GT(chi_square_fit(sample, pdf(1)), significance(1));
  EXPECT_LT(chi_square_fit(sample, pdf(1.05F)), significance(1));
}

}  // namespace
}  // namespace raywright
