#include "compile/tables.h"

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr int kSteps = GgxAlbedoTable::kSteps;

GgxAlbedo integrate_albedo(Ggx ggx, float cosine) {
  if (ggx.smooth()) return {1, schlick_weight(cosine)};
  // What is lost comes from the few steepest facets, so the points of a Fibonacci lattice crowd towards
  // those.
  constexpr int kPoints = 144;
  constexpr int kStride = 89;
  const Vec3f out{safe_sqrt(1 - square(cosine)), 0, cosine};
  GgxAlbedo lost{};
  for (int i = 0; i < kPoints; ++i) {
    const float rest = (static_cast<float>(i) + 0.5F) / kPoints;
    const float around = (static_cast<float>(i * kStride % kPoints) + 0.5F) / kPoints;
    const Vec3f facet = ggx.sample_visible(out, {around / 2, 1 - square(rest)});
    const Vec3f in = reflect(out, facet);
    const float kept = in.z > 0 ? ggx.visibility(out, in) * in.z / ggx.reflection_pdf_factor(out) : 0;
    lost = lost + GgxAlbedo{1 - kept, kept * schlick_weight(dot(out, facet))} * (2 * rest / kPoints);
  }
  return {1 - lost.total, lost.grazing};
}

/// Of the table as it is interpolated, so that what is divided by this comes out whole.
GgxAlbedo cosine_weighted_average(const std::array<GgxAlbedo, kSteps + 1>& row) {
  constexpr int kPoints = 8 * kSteps;
  GgxAlbedo lost{};
  for (int i = 0; i < kPoints; ++i) {
    const float root = (static_cast<float>(i) + 0.5F) / kPoints;
    const GgxAlbedo albedo = GgxAlbedoTable::Step::at(root).of(row);
    lost = lost + GgxAlbedo{1 - albedo.total, albedo.grazing} * (4 * root * square(root) / kPoints);
  }
  return {1 - lost.total, lost.grazing};
}

float integrate_sheen(float roughness, float cosine) {
  constexpr int kPoints = 89;
  constexpr int kStride = 55;
  const Vec3f out{safe_sqrt(1 - square(cosine)), 0, cosine};
  float sum = 0;
  for (int i = 0; i < kPoints; ++i) {
    const Vec2f u{(static_cast<float>(i * kStride % kPoints) + 0.5F) / kPoints / 2,
                  (static_cast<float>(i) + 0.5F) / kPoints};
    // Sheen is brightest near the horizon, so the points crowd there.
    const Vec3f in = sample_cap({u.x, 1 - square(u.y)}, 1);
    sum += sheen(roughness, out, in) * in.z * (2 * u.y) * (2 * kPi / kPoints);
  }
  return sum;
}

Tables make_tables() {
  Tables tables{};
  constexpr int kSheenSteps = SheenAlbedoTable::kSteps;
  parallel_for(kSheenSteps + 1, 1, [&](size_t row) {
    for (int column = 0; column <= kSheenSteps; ++column) {
      tables.sheen_albedo.values[row][column] = integrate_sheen(
          static_cast<float>(row) / kSheenSteps, square(static_cast<float>(column) / kSheenSteps));
    }
  });
  parallel_for(kSteps + 1, 1, [&](size_t row) {
    const Ggx ggx{square(static_cast<float>(row) / kSteps)};
    for (int column = 0; column <= kSteps; ++column) {
      const float root = std::max(static_cast<float>(column), 0.1F) / kSteps;
      tables.ggx_albedo.by_angle[row][column] = integrate_albedo(ggx, square(root));
    }
    tables.ggx_albedo.average[row] = cosine_weighted_average(tables.ggx_albedo.by_angle[row]);
  });
  return tables;
}

}  // namespace

const Tables& shared_tables() {
  static const Tables kTables = [] {
    Tables tables;
    in_isolation([&] { tables = make_tables(); });
    return tables;
  }();
  return kTables;
}

}  // namespace raywright
