// Iridescence: light from the two faces of a thin film interferes (Belcour and Barla 2017, "A practical
// extension to microfacet theory for the modeling of varying iridescence").
#pragma once

#include "material/bsdf/pbr_base.h"

namespace raywright {

/// It has air above it.
template <typename F>
struct ThinFilmOf {
  using Rgb = Vec3<F>;

  static constexpr int kHarmonics = 3;

  F ior, nanometres;

  /// All that depends on the angle, and not on what lies under the film.
  struct Angle {
    F ior, outside, inside;
    /// The mean cosine, over each channel's wavelengths, of the phase that 1, 2, ... trips through the film
    /// add.
    std::array<Rgb, kHarmonics> harmonics;

    /// Airy's sum as a Fourier series, for each polarisation. The base is taken to be the dielectric that
    /// reflects `f0` in air.
    RW_STAGE_CALL Rgb reflectance_over(const Rgb& f0) const {
      Rgb sum;
      for (int i = 0; i < 3; ++i) {
        const F root = min(sqrt(f0[i]), F(0.999F)), base = (1 + root) / (1 - root);
        const F beneath = safe_sqrt(1 - (1 - square(outside)) / square(base));
        const auto transmitted = [&](F top, F bottom) {
          F series = 1, power = 2;
          for (const Rgb& harmonic : harmonics) series += (power *= -top * bottom) * harmonic[i];
          return (1 - square(top)) * (1 - square(bottom)) / max(1 - square(top * bottom), F(1e-6F)) * series;
        };
        const auto amplitude = [](F near, F far) { return (near - far) / (near + far); };
        const F both =
            transmitted(amplitude(outside, ior * inside), amplitude(ior * inside, base * beneath)) +
            transmitted(amplitude(inside, ior * outside), amplitude(ior * beneath, base * inside));
        sum[i] = min(max(1 - both * 0.5F, F(0)), F(1));
      }
      return sum;
    }
  };

  RW_STAGE_CALL Angle at(F cosine) const {
    cosine = min(max(cosine, F(1e-3F)), F(1));
    Angle angle{ior, cosine, safe_sqrt(1 - (1 - square(cosine)) / square(ior)), {}};
    for (int i = 0; i < kHarmonics; ++i)
      angle.harmonics[i] = response(nanometres * ior * angle.inside * static_cast<float>(2 * i + 2));
    return angle;
  }

 private:
  /// The paper fits Gaussians to the CIE's curves by wavenumber, so that their Fourier transforms are known.
  /// This is white for no delay.
  RW_KERNEL static Rgb response(F delay) {
    struct Lobe {
      /// For each nanometre.
      float mean, deviation;
      /// Its area, in linear sRGB.
      Color color;
    };
    constexpr Color kX{3.2405F, -0.9693F, 0.0556F}, kY{-1.5371F, 1.8760F, -0.2040F},
        kZ{-0.4985F, 0.0416F, 1.0572F};
    const std::array<Lobe, 4> lobes{{{1.6810e-3F, 9.304e-5F, kX * 0.8466F},
                                     {2.2399e-3F, 9.516e-5F, kX * 0.1539F},
                                     {1.7953e-3F, 1.364e-4F, kY * 1.0002F},
                                     {2.2084e-3F, 1.150e-4F, kZ * 1.0011F}}};
    Rgb sum;
    Color white;
    for (const Lobe& lobe : lobes) {
      const F turns = delay * lobe.mean;
      sum += spread<F>(lobe.color) *
             (on_circle(turns - floor(turns)).x * exp(-2 * square(delay * (kPi * lobe.deviation))));
      white += lobe.color;
    }
    return sum * spread<F>(Color::all(1) / white);
  }
};

/// A film as a layer. Over its share of the surface it takes the place of the base's gloss and metal.
template <typename F>
class IridescenceBsdf {
 public:
  IridescenceBsdf() = default;
  RW_STAGE_CALL IridescenceBsdf(const GgxAlbedoTable& table, const Vec3<F>& out, const GlossOf<F>& gloss,
                                const Vec3<F>& color, const ThinFilmOf<F>& film, F share)
      : facets_(table, out, PbrBase::white_facets(gloss), Vec3<F>::all(1)),
        film_(film),
        out_(out),
        color_(color),
        f0_(gloss.f0),
        metallic_(gloss.metallic),
        share_(share),
        outwards_(reflectance(facets_.mean_cosine(out))),
        passes_outwards_(passes_along(out)) {}

  /// What is left of the base.
  RW_KERNEL GlossOf<F> beneath(GlossOf<F> gloss) const {
    gloss.metallic = share_of(metallic_ * (1 - share_), 1 - metallic_);
    gloss.specular *= 1 - share_;
    gloss.f0 *= 1 - share_;
    return gloss;
  }

  /// Of sampling it, and not the base. It is 0 only where there is no film.
  RW_KERNEL F chance() const {
    return share_of(max(max_component(outwards_), share_ * 0.05F), passes_outwards_);
  }
  RW_KERNEL MaskOf<F> is_delta() const { return facets_.is_delta(); }

  /// To the base and back, for light that comes in on either side.
  RW_KERNEL F passes(const Vec3<F>& in) const { return min(passes_outwards_, passes_along(in)); }

  RW_STAGE_CALL BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    const BsdfEvalOf<F> white = facets_.eval(in);
    if (!any(white.pdf > 0)) return {};
    return pick(white.pdf > 0,
                BsdfEvalOf<F>{white.value * reflectance(dot(in, normalize(out_ + in))), white.pdf},
                BsdfEvalOf<F>{});
  }

  /// Only a delta lobe's weight is right.
  RW_STAGE_CALL BsdfSampleOf<F> sample(const Vec2<F>& u) const {
    const BsdfSampleOf<F> white = facets_.sample(u);
    return {white.in, outwards_, white.pdf};
  }

 private:
  RW_KERNEL Vec3<F> reflectance(F cosine) const {
    const auto angle = film_.at(cosine);
    Vec3<F> sum;
    if (any(metallic_ < 1)) sum += angle.reflectance_over(f0_) * (1 - metallic_);
    if (any(metallic_ > 0)) sum += angle.reflectance_over(color_) * metallic_;
    return sum * share_;
  }

  RW_STAGE_CALL F passes_along(const Vec3<F>& direction) const {
    const F cosine = facets_.mean_cosine(direction);
    const F reflected = any(metallic_ < 1) ? max_component(film_.at(cosine).reflectance_over(f0_)) : F(1);
    return 1 - share_ * (1 - (1 - reflected) * (1 - metallic_));
  }

  PbrBase::Bsdf<F> facets_;
  ThinFilmOf<F> film_;
  Vec3<F> out_, color_, f0_;
  F metallic_, share_;
  Vec3<F> outwards_;
  F passes_outwards_;
};

}  // namespace raywright
