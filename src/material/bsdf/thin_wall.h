// A clear wall too thin to bend light. What its facets do not reflect goes on, as spread as the reflection.
#pragma once

#include "material/bsdf/pbr_base.h"

namespace raywright {

template <typename F>
class ThinWallBsdf {
 public:
  ThinWallBsdf() = default;
  RW_KERNEL ThinWallBsdf(const GgxAlbedoTable& table, Vec3<F> out, const GlossOf<F>& gloss, Vec3<F> tint)
      : facets_(table, out, PbrBase::white_facets(gloss), Vec3<F>::all(1)),
        out_(out),
        tint_(tint),
        f0_(max_component(gloss.f0)) {}

  RW_KERNEL MaskOf<F> is_delta() const { return facets_.is_delta(); }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    const Vec3<F> above{in.x, in.y, abs(in.z)};
    const BsdfEvalOf<F> white = facets_.eval(above);
    const F reflected = reflectance(dot(above, normalize(out_ + above)));
    const F chance = reflectance(out_.z);
    const BsdfEvalOf<F> own =
        pick(in.z > 0, white.scaled(reflected, chance),
             BsdfEvalOf<F>{white.value * tint_ * (1 - reflected), white.pdf * (1 - chance)});
    return pick(white.pdf > 0, own, BsdfEvalOf<F>{});
  }

  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> u) const {
    const MaskOf<F> reflects = choose(reflectance(out_.z), u.x);
    const BsdfSampleOf<F> white = facets_.sample(u);
    BsdfSampleOf<F> result =
        pick(reflects, white, BsdfSampleOf<F>{{white.in.x, white.in.y, -white.in.z}, tint_, white.pdf});
    if (const MaskOf<F> is_broad = white.pdf < kInfinity; any(is_broad))
      result = pick(is_broad, sample_along(result.in, eval(result.in)), result);
    return pick(white.pdf > 0, result, BsdfSampleOf<F>{});
  }

 private:
  RW_KERNEL F reflectance(F cosine) const {
    return pick(f0_ > 0, mix(f0_, F(1), schlick_weight(cosine)), F(0));
  }

  PbrBase::Bsdf<F> facets_;
  Vec3<F> out_, tint_;
  F f0_;
};

}  // namespace raywright
