// Microfacets by any of the usual models, for the BSDFs that let a material choose.
#pragma once

#include "material/bsdf/beckmann.h"
#include "material/bsdf/ggx.h"
#include "material/bsdf/lobe.h"

namespace raywright {

/// What a BSDF's facets have besides its `roughness`.
struct FacetModel {
  Input<float> roughness_v = 0;
  bool is_beckmann = false;
  /// Whether masking and shadowing are independent, as in Mitsuba, and not correlated by height.
  bool is_separable = false;

  void declare(auto& schema) {
    schema.input({"roughness_v", "Unless 0, that along v, and `roughness` is along u"}, roughness_v,
                 kZeroToOne);
    schema.flag({"beckmann", "Beckmann's distribution in place of GGX, whose highlights have a halo"},
                is_beckmann);
  }
  RW_KERNEL bool is_anisotropic() const { return roughness_v.value > 0; }

  bool operator==(const FacetModel&) const = default;
};

/// Its functions mean what GgxOf's do.
template <typename F>
struct FacetsOf {
  GgxOf<F> ggx;
  MaskOf<F> is_beckmann = false, is_separable = false;

  /// Of the vertex's kind of BSDF, which has `roughness` and `facets`.
  template <typename Kind>
  RW_KERNEL static FacetsOf at(const VertexOf<F>& vertex, F roughness) {
    FacetsOf facets{{square(roughness)},
                    vertex.read(&Kind::facets, &FacetModel::is_beckmann),
                    vertex.read(&Kind::facets, &FacetModel::is_separable)};
    const F along_v = square(vertex.read(&Kind::facets, &FacetModel::roughness_v));
    if (const MaskOf<F> lanes = along_v > 0 && max(along_v, facets.ggx.alpha) >= kSmoothest; any(lanes)) {
      const F x = max(facets.ggx.alpha, F(kSmoothest)), y = max(along_v, F(kSmoothest));
      facets.ggx = pick(lanes, GgxOf<F>{y, x / y}, facets.ggx);
    }
    return facets;
  }

  RW_KERNEL MaskOf<F> smooth() const { return ggx.smooth(); }
  RW_KERNEL F ndf(Vec3<F> facet) const {
    return by_distribution([&](const auto& own) { return own.ndf(facet); });
  }
  RW_KERNEL F stretch(Vec3<F> v) const {
    return by_distribution([&](const auto& own) { return own.stretch(v); });
  }
  RW_STAGE Vec3<F> sample_visible(const Vec3<F>& out, const Vec2<F>& u) const {
    return by_distribution([&](const auto& own) { return own.sample_visible(out, u); });
  }

  RW_KERNEL F visibility(Vec3<F> out, Vec3<F> in) const {
    const F outwards = stretch(out), inwards = stretch(in);
    return 1 / pick(is_separable, (out.z + outwards) * (abs(in.z) + inwards),
                    2 * (abs(in.z) * outwards + out.z * inwards));
  }
  RW_KERNEL F reflection_pdf_factor(Vec3<F> out) const { return 0.5F / (out.z + stretch(out)); }
  RW_STAGE FacetReflectionOf<F> reflection(const Vec3<F>& out, const Vec3<F>& in) const {
    return facet_reflection(*this, out, in);
  }

 private:
  static constexpr float kSmoothest = GgxOf<F>::kSmoothestAlpha;

  template <typename Use>
  RW_KERNEL auto by_distribution(const Use& use) const {
    if (!any(is_beckmann)) return use(ggx);
    const auto value = use(BeckmannOf<F>{ggx.alpha * ggx.elongation, ggx.alpha});
    return any(!is_beckmann) ? pick(is_beckmann, value, use(ggx)) : value;
  }
};

/// A share of the light that meets facets of one roughness and index, from outside and from inside, at even
/// steps of the cosine. compile/facet_tables.h says which share, for each BSDF.
struct FacetTable {
  static constexpr int kSteps = GgxAlbedoTable::kSteps;

  std::array<std::array<float, kSteps + 1>, 2> by_angle;
  /// Weighted by the cosine.
  std::array<float, 2> average;
};

/// A material has none, or one, or one for each of some even steps of roughness.
template <typename F>
class FacetTablesOf {
 public:
  FacetTablesOf() = default;
  RW_KERNEL FacetTablesOf(const VertexOf<F>& vertex, F roughness, MaskOf<F> lanes)
      : tables_(per_lane(lanes, [&](int lane) -> const FacetTable* {
          const auto all = lane_of(vertex.surface.material, lane)->facet_tables;
          return all.empty()
                     ? nullptr
                     : &all[std::lround(lane_of(roughness, lane) * static_cast<float>(all.size() - 1))];
        })) {}

  RW_KERNEL MaskOf<F> exist() const { return tables_ != nullptr; }

  /// Ones where there is no table.
  RW_KERNEL std::array<F, 2> averages() const {
    return look_up(tables_, [](const FacetTable* own) {
      return own != nullptr ? own->average : std::array{1.0F, 1.0F};
    });
  }

  /// 0 where there is no table.
  RW_KERNEL F at(MaskOf<F> from_inside, F cosine) const {
    using Index = Like<int, F>;
    const auto step = GgxAlbedoTable::StepOf<F>::at(cosine);
    const Index index = step.index + pick(from_inside, Index(FacetTable::kSteps + 1), Index(0));
    F share = 0;
    for_each_distinct(exist(), tables_, [&](const FacetTable* own, MaskOf<F> lanes) {
      const float* table = own->by_angle[0].data();
      share = pick(lanes, mix(gather(table, index), gather(table + 1, index), step.fraction), share);
    });
    return share;
  }

 private:
  Like<const FacetTable*, F> tables_ = nullptr;
};

}  // namespace raywright
