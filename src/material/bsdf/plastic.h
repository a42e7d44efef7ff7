// A Lambertian base under a clear coat, with the light that goes to and fro between them summed as a series
// (after Weidlich and Wilkie 2007). This is Mitsuba's plastic, and the mean of pbrt's coated diffuse.
#pragma once

#include "material/bsdf/facets.h"
#include "material/bsdf/pbr_base.h"

namespace raywright {

struct Plastic {
  static constexpr Heading kHeading{"plastic", "A matte base under a clear coat, which deepens its colour"};

  Input<float> roughness = 0;
  FacetModel facets{};
  Input<Color> gloss = Color::all(1);
  /// The coat's optical depth.
  float depth = 0;
  /// If not, light that the coat sends back down meets white, so that the colour keeps its hue.
  bool deepens = true;
  /// How often light may meet the base; 0 for no end.
  int most_bounces = 0;

  void declare(auto& schema, auto& material) {
    schema.input({"color", "Of the base"}, material.color, kZeroToOne);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
    schema.input({"roughness"}, roughness, kZeroToOne);
    facets.declare(schema);
    schema.input({"gloss", "Tints what the coat reflects"}, gloss, kZeroToOne);
  }
  BsdfTraits traits() const {
    return {.is_dull = !roughness.is_textured() && roughness.value >= kBlurringRoughness,
            .is_anisotropic = facets.is_anisotropic(),
            .roughness = roughness};
  }
  template <typename F>
  RW_KERNEL static ClassicTerms classic(const VertexOf<F>& vertex) {
    const Color f0 = vertex.read(&Plastic::gloss) * head_on_reflectance(vertex.ior());
    return classic_gloss({vertex.read(&Plastic::roughness), 0, 1, f0}, Bsdf<F>(vertex).matte(), vertex.out.z);
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Plastic&) const = default;
};

template <typename F>
class Plastic::Bsdf {
 public:
  using Rgb = Vec3<F>;

  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : out_(vertex.out), gloss_(vertex.read(&Plastic::gloss)), eta_(vertex.ior()) {
    const F roughness = vertex.read(&Plastic::roughness);
    facets_ = FacetsOf<F>::template at<Plastic>(vertex, roughness);
    coat_ = {vertex, roughness, true};
    const std::array<F, 2> averages = coat_.averages();
    mean_entering_ = averages[0];
    const Rgb returned = pick(vertex.read(&Plastic::deepens), vertex.color, Rgb::all(1)) * averages[1];
    base_ = vertex.color * series(returned, vertex.read(&Plastic::most_bounces)) *
            (coat_.at(false, out_.z) / square(eta_));
    glossy_chance_ = 1 - share_of(max_component(matte()), max_component(reflectance(out_.z)));
  }

  RW_KERNEL MaskOf<F> is_delta() const { return facets_.smooth() && glossy_chance_ == 1; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL Rgb matte() const { return base_ * mean_entering_; }
  RW_KERNEL F matte_chance() const { return 1 - glossy_chance_; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    if (!any(in.z > 0)) return {};
    const F lambert = in.z * kInvPi;
    BsdfEvalOf<F> sum{base_ * (coat_.at(false, in.z) * lambert), (1 - glossy_chance_) * lambert};
    if (any(!facets_.smooth())) {
      const auto [share, pdf, cosine] = facets_.reflection(out_, in);
      sum += pick(facets_.smooth(), BsdfEvalOf<F>{},
                  BsdfEvalOf<F>{reflectance(cosine) * share, glossy_chance_ * pdf});
    }
    return pick(in.z > 0, sum, BsdfEvalOf<F>{});
  }

  RW_STAGE BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    return sample_gloss_over_base(*this, facets_, out_, glossy_chance_, u,
                                  [&] { return reflectance(out_.z); });
  }

 private:
  RW_KERNEL Rgb reflectance(F cosine) const { return gloss_ * refraction(cosine, eta_).reflectance; }

  RW_KERNEL static Rgb series(const Rgb& ratio, Like<int, F> terms) {
    Rgb rest = pick(terms > 0, ratio, Rgb{});
    for (int i = 1; any(terms > i); ++i) rest = pick(terms > i, rest * ratio, rest);
    return (Rgb::all(1) - rest) / max(Rgb::all(1) - ratio, Rgb::all(1e-6F));
  }

  Vec3<F> out_;
  /// The second has all the factors of the matte lobe that do not depend on the incoming direction.
  Rgb gloss_, base_;
  F eta_, mean_entering_, glossy_chance_;
  FacetsOf<F> facets_;
  FacetTablesOf<F> coat_;
};

}  // namespace raywright
