#include "compile/glass_loss.h"

namespace raywright {
namespace {

float loss_at(Ggx ggx, float eta, float cosine) {
  // A Fibonacci lattice, crowded towards the steepest facets, where the loss is.
  constexpr int kPoints = 377;
  constexpr int kStride = 233;
  const Vec3f out{safe_sqrt(1 - square(cosine)), 0, cosine};
  const auto kept = [&](float cos_in) {
    const Vec3f in{safe_sqrt(1 - square(cos_in)), 0, cos_in};
    return cos_in > 0 ? ggx.visibility(out, in) * cos_in / ggx.reflection_pdf_factor(out) : 0;
  };
  float lost = 0;
  for (int i = 0; i < kPoints; ++i) {
    const float rest = (static_cast<float>(i) + 0.5F) / kPoints;
    const float around = (static_cast<float>(i * kStride % kPoints) + 0.5F) / kPoints;
    const Vec3f facet = ggx.sample_visible(out, {around / 2, 1 - square(rest)});
    const Refraction bent = refraction(dot(out, facet), eta);
    lost +=
        (1 - mix(kept(-bent.direction(out, facet, eta).z), kept(reflect(out, facet).z), bent.reflectance)) *
        2 * rest / kPoints;
  }
  return std::max(lost, 0.0F);
}

}  // namespace

GlassLoss integrate_glass_loss(float ior, float roughness) {
  constexpr int kSteps = GgxAlbedoTable::kSteps;
  const Ggx ggx{std::max(square(roughness), Ggx::kSmoothestAlpha)};
  GlassLoss loss{};
  for (int side = 0; side < 2; ++side) {
    auto& row = loss.by_angle[side];
    for (int i = 0; i <= kSteps; ++i)
      row[i] = loss_at(ggx, side == 0 ? ior : 1 / ior, std::max(static_cast<float>(i), 0.1F) / kSteps);
    // Exact for the row as it is interpolated.
    for (int i = 0; i < kSteps; ++i) {
      loss.average[side] +=
          (row[i] * static_cast<float>(3 * i + 1) + row[i + 1] * static_cast<float>(3 * i + 2)) /
          (3 * square(kSteps));
    }
  }
  return loss;
}

}  // namespace raywright
