// A fibre of hair or fur (Chiang et al. 2016, "A practical and controllable hair and fur model for production
// path tracing"). Its lobes are light that has crossed the fibre never, once, twice, and more often. The
// frame's x runs along the fibre.
#pragma once

#include "material/bsdf/classic.h"
#include "material/bsdf/fresnel.h"
#include "material/medium.h"
#include "math/random.h"
#include "math/special_functions.h"
#include "math/warp.h"

namespace raywright {

template <typename F>
struct HairLobeOf {
  /// Of the angle between the cross-section and the way out, once the scales have tilted that.
  F sine, cosine;
  /// Of that angle.
  F variance;
  /// Around the fibre, in turns from the normal.
  F center;
};

struct Hair {
  static constexpr Heading kHeading{"hair", "Fibres of hair or fur, for curves"};

  Input<float> roughness = 0.3F, azimuthal_roughness = 0.3F;
  float tilt = 2;

  void declare(auto& schema, auto& material) {
    material.color = Color{0.2F, 0.08F, 0.03F};
    material.ior = 1.55F;
    schema.input({"color", "Of a whole head of it"}, material.color, kZeroToOne);
    schema.input({"roughness", "Along the fibre"}, roughness, kZeroToOne);
    schema.input({"azimuthal_roughness", "Around it"}, azimuthal_roughness, kZeroToOne);
    schema.number({"tilt", "Of its scales, in degrees"}, tilt, {-20, 20});
    schema.number({"ior"}, material.ior, {1.01, 100});
  }
  static BsdfTraits traits() { return {.has_matte_lobe = false, .is_anisotropic = true}; }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    return ClassicTerms{.diffuse = vertex.color}.with_gloss(Color::all(head_on_reflectance(vertex.ior())),
                                                            vertex.read(&Hair::roughness));
  }

  /// The absorption for each radius of length is the square of the colour's logarithm over this.
  template <typename F>
  RW_KERNEL static F depth_of_color(F azimuthal_roughness) {
    return horner(azimuthal_roughness, 5.969F, -0.215F, 2.532F, -10.73F, 5.574F, 0.245F);
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Hair&) const = default;
};

template <typename F>
class Hair::Bsdf {
 public:
  using Rgb = Vec3<F>;

  RW_STAGE explicit Bsdf(const VertexOf<F>& vertex) {
    const Vec3<F>& out = vertex.out;
    const F along = max(vertex.read(&Hair::roughness), F(0.01F));
    const F around = max(vertex.read(&Hair::azimuthal_roughness), F(0.01F));
    const F variance = square(0.726F * along + 0.812F * square(along) + 3.7F * pow(along, F(20)));
    width_ = 0.626657F * (0.265F * around + 1.194F * square(around) + 5.372F * pow(around, F(22)));

    // In the fibre's cross-section, the ray comes in at one angle to the normal and goes on at another.
    const F cosine = sqrt(square(out.y) + square(out.z)), eta = vertex.ior();
    const F inner_cosine = safe_sqrt(1 - square(out.x / eta));
    const F bent_sine = out.y / (eta * inner_cosine), bent_cosine = safe_sqrt(1 - square(bent_sine));
    const F incidence = turns_of(out.y, out.z), bent = turns_of(bent_sine, bent_cosine);

    const F scale = 2 * bent_cosine / (inner_cosine * square(depth_of_color(around)));
    Rgb across;
    for (int i = 0; i < 3; ++i) across[i] = exp(-square(log(max(vertex.color[i], F(1e-30F)))) * scale);
    const F reflected = min(refraction(out.z, eta).reflectance, F(kBelowOne));
    const Rgb once = across * square(1 - reflected), again = across * reflected;
    shares_ = {Rgb::all(reflected), once, once * again, once * again * again / (Rgb::all(1) - again)};

    const F tilt = vertex.read(&Hair::tilt) * (1.0F / 360);
    const std::array<float, kLobes> tilts{-2, 1, 4, 0}, variances{1, 0.25F, 4, 4};
    F total = 0;
    for (int p = 0; p < kLobes; ++p) {
      const F turns = tilt * tilts[p], crossings = static_cast<float>(p);
      const Vec2<F> turn = on_circle(turns - floor(turns));
      lobes_[p] = {out.x * turn.x + cosine * turn.y, abs(cosine * turn.x - out.x * turn.y),
                   variance * variances[p], crossings * (2 * bent + 0.5F) - incidence};
      chances_[p] = shares_[p].x + shares_[p].y + shares_[p].z;
      total += chances_[p];
    }
    for (F& chance : chances_) chance = chance / total;
  }

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL static MaskOf<F> is_clear() { return false; }
  RW_KERNEL static Rgb matte() { return {}; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    const F cosine = sqrt(square(in.y) + square(in.z)), azimuth = turns_of(in.y, in.z);
    const F kept = 1 - 2 * cut_tail();
    BsdfEvalOf<F> sum;
    for (int p = 0; p < kLobes; ++p) {
      const auto& [sine_out, cosine_out, variance, center] = lobes_[p];
      const F product = cosine * cosine_out / variance;
      const F gap = (square(in.x + sine_out) + square(cosine - cosine_out)) * 0.5F;
      const F longitudinal =
          scaled_bessel_i0(product) * exp(-gap / variance) / (variance * -expm1(-2 / variance));
      const F off = azimuth - center, tail = exp(abs(off - floor(off + 0.5F)) * (-2 * kPi) / width_);
      const F pdf =
          longitudinal * (p + 1 < kLobes ? tail / (width_ * square(1 + tail) * kept) : F(kInvPi / 2));
      sum += BsdfEvalOf<F>{shares_[p] * pdf, chances_[p] * pdf};
    }
    return sum;
  }

  RW_STAGE BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    Lobe lobe = lobes_[0];
    F azimuth = 0;
    for_each_choice(chances_, u, [&](int p, const Vec2<F>& own, MaskOf<F> lanes) {
      const F tail = max(cut_tail(), F(1e-7F)), below = mix(tail, 1 - tail, own.x);
      const F off = p + 1 < kLobes ? width_ * log(below / (1 - below)) * (kInvPi / 2) : own.x;
      azimuth = pick(lanes, lobes_[p].center + off, azimuth);
      lobe = pick(lanes, lobes_[p], lobe);
    });
    // By von Mises and Fisher's distribution about the mirrored direction (d'Eon et al. 2013).
    const F drop = min(-lobe.variance * log(max(1 + u.y * expm1(-2 / lobe.variance), F(1e-30F))), F(2));
    const F sine =
        (drop - 1) * lobe.sine + safe_sqrt(drop * (2 - drop)) * on_circle(third_number(u)).x * lobe.cosine;
    const Vec2<F> ring = on_circle(azimuth - floor(azimuth)) * safe_sqrt(1 - square(sine));
    const Vec3<F> in{sine, ring.y, ring.x};
    return sample_along(in, eval(in));
  }

 private:
  static constexpr int kLobes = 4;
  using Lobe = HairLobeOf<F>;

  /// Of the logistic distribution of azimuths, beyond half a turn on one side.
  RW_KERNEL F cut_tail() const { return 1 / (1 + exp(min(kPi / width_, F(80)))); }

  F width_;
  std::array<Rgb, kLobes> shares_;
  std::array<Lobe, kLobes> lobes_;
  std::array<F, kLobes> chances_;
};

}  // namespace raywright
