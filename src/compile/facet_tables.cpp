#include "compile/facet_tables.h"

#include <numeric>

#include "base/parallel.h"
#include "material/bsdf/fresnel.h"

namespace raywright {
namespace {

/// The share of light that the facets reflect, and that they refract, each as `left(cosine)` leaves it. They
/// are taken at `points` of a Fibonacci lattice, crowded towards the steepest.
template <typename Left>
std::pair<float, float> facet_albedo(const FacetsOf<float>& facets, float eta, float cosine, int points,
                                     int stride, const Left& left) {
  const Vec3f out{safe_sqrt(1 - square(cosine)), 0, cosine};
  if (facets.smooth()) {
    const Refraction bent = refraction(cosine, eta);
    return {bent.reflectance * left(cosine),
            bent.cosine > 0 ? (1 - bent.reflectance) * left(bent.cosine) : 0};
  }
  const float inverse_pdf = 1 / facets.reflection_pdf_factor(out);
  const auto kept = [&](float cos_in) {
    const Vec3f in{safe_sqrt(1 - square(cos_in)), 0, cos_in};
    return cos_in > 0 ? facets.visibility(out, in) * cos_in * inverse_pdf * left(cos_in) : 0;
  };
  float reflected = 0, refracted = 0;
  for (int i = 0; i < points; ++i) {
    const float rest = (static_cast<float>(i) + 0.5F) / static_cast<float>(points);
    const float around = (static_cast<float>(i * stride % points) + 0.5F) / static_cast<float>(points);
    // Half of the facets mirror the others.
    const Vec3f facet = facets.sample_visible(
        out, facets.is_beckmann ? Vec2f{around, 1 - square(rest) / 2} : Vec2f{around / 2, 1 - square(rest)});
    const Refraction bent = refraction(dot(out, facet), eta);
    const float weight = 2 * rest / static_cast<float>(points);
    reflected += bent.reflectance * kept(reflect(out, facet).z) * weight;
    refracted += (1 - bent.reflectance) * kept(-bent.direction(out, facet, eta).z) * weight;
  }
  return {reflected, refracted};
}

template <typename ShareAt>
void fill_side(FacetTable& table, int side, const ShareAt& share_at) {
  constexpr int kSteps = FacetTable::kSteps;
  auto& row = table.by_angle[side];
  parallel_for(kSteps + 1, 4,
               [&](size_t i) { row[i] = share_at(std::max(static_cast<float>(i), 0.1F) / kSteps); });
  // Exact for the row as it is interpolated.
  for (int i = 0; i < kSteps; ++i) {
    table.average[side] +=
        (row[i] * static_cast<float>(3 * i + 1) + row[i + 1] * static_cast<float>(3 * i + 2)) /
        (3 * square(kSteps));
  }
}

}  // namespace

FacetTable integrate_glass_loss(float ior, float roughness) {
  const FacetsOf<float> facets{{std::max(square(roughness), Ggx::kSmoothestAlpha)}};
  FacetTable loss{};
  for (int side = 0; side < 2; ++side) {
    fill_side(loss, side, [&](float cosine) {
      const auto [reflected, refracted] =
          facet_albedo(facets, side == 0 ? ior : 1 / ior, cosine, 377, 233, [](float) { return 1.0F; });
      return std::max(1 - reflected - refracted, 0.0F);
    });
  }
  return loss;
}

FacetTable integrate_coat(float ior, const FacetsOf<float>& facets, float depth) {
  const auto left = [&](float cosine) { return std::exp(-depth / cosine); };
  FacetTable table{};
  fill_side(table, 0, [&](float cosine) { return facet_albedo(facets, ior, cosine, 144, 89, left).second; });
  // Only its mean is wanted, for which the table's steps are too coarse at the critical angle.
  constexpr int kSteps = 256;
  std::array<float, kSteps> terms{};
  parallel_for(kSteps, 32, [&](size_t i) {
    const float cosine = (static_cast<float>(i) + 0.5F) / kSteps;
    terms[i] = facet_albedo(facets, 1 / ior, cosine, 55, 34, left).first * left(cosine) * 2 * cosine / kSteps;
  });
  table.average[1] = std::accumulate(terms.begin(), terms.end(), 0.0F);
  // The separable model is Mitsuba's, whose sum over 64 cosines is short by so much. Its plastics are 2%
  // darker for it.
  if (facets.is_separable) table.average[1] *= 63.0F / 64;
  return table;
}

}  // namespace raywright
