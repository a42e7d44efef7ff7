// Disney's model (Burley 2012 and 2015), as Mitsuba 3 has it. Its lobes are simply added, so it may gain
// energy.
#pragma once

#include "material/bsdf/glass.h"
#include "material/bsdf/pbr_base.h"

namespace raywright {

struct Principled {
  static constexpr Heading kHeading{"principled",
                                    "Disney's model, as Mitsuba has it. `pbr` keeps energy better"};

  Input<float> roughness = 0.5F, metallic = 0, specular_tint = 0, anisotropy = 0, flatness = 0,
               transmission = 0;
  Input<float> sheen = 0, sheen_tint = 0, clear_coat = 0, clear_coat_gloss = 0;

  void declare(auto& schema, auto& material) {
    schema.input({"color"}, material.color, kZeroToOne);
    schema.input({"metallic"}, metallic, kZeroToOne);
    schema.input({"roughness"}, roughness, kZeroToOne);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
    schema.input({"specular_tint", "Gives the gloss the colour's hue"}, specular_tint, kZeroToOne);
    schema.input({"anisotropy"}, anisotropy, kZeroToOne);
    schema.input({"flatness", "Makes it look as if light scattered within"}, flatness, kZeroToOne);
    schema.input({"transmission", "How much of what is not metal is glass"}, transmission, kZeroToOne);
    schema.input({"sheen"}, sheen, kZeroToOne);
    schema.input({"sheen_tint"}, sheen_tint, kZeroToOne);
    schema.input({"clear_coat"}, clear_coat, kZeroToOne);
    schema.input({"clear_coat_gloss"}, clear_coat_gloss, kZeroToOne);
  }
  BsdfTraits traits() const {
    const bool is_clear = transmission.value > 0;
    return {.refracts = is_clear,
            .is_clear = is_clear,
            .has_matte_lobe = metallic != 1 && transmission != 1,
            .is_anisotropic = anisotropy.value > 0,
            .regains_bounces = false,
            .roughness = roughness};
  }
  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    const float metal = vertex.read(&Principled::metallic);
    const float clear = vertex.read(&Principled::transmission) * (1 - metal);
    const Color f0 = Color::all(head_on_reflectance(vertex.ior()));
    ClassicTerms terms = classic_gloss({vertex.read(&Principled::roughness), metal, 1, f0}, vertex.color,
                                       vertex.out.z, 1 - clear);
    terms.clear = square_root(vertex.color) * clear;
    return terms;
  }

  template <typename F>
  RW_KERNEL static Vec3<F> square_root(const Vec3<F>& color) {
    return {sqrt(color.x), sqrt(color.y), sqrt(color.z)};
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Principled&) const = default;
};

template <typename F>
class Principled::Bsdf {
 public:
  using Rgb = Vec3<F>;

  RW_STAGE explicit Bsdf(const VertexOf<F>& vertex)
      : out_(vertex.out), eta_(vertex.ior()), roughness_(vertex.read(&Principled::roughness)) {
    const F least = 1.01F * GgxOf<F>::kSmoothestAlpha;
    const F aspect = sqrt(1 - 0.9F * vertex.read(&Principled::anisotropy));
    const F along_v = max(square(roughness_) * aspect, least);
    facets_ = {{along_v, max(square(roughness_) / aspect, least) / along_v}, false, true};

    const F metallic = vertex.read(&Principled::metallic);
    glass_share_ = (1 - metallic) * vertex.read(&Principled::transmission);
    if (any(glass_share_ > 0)) glass_ = {vertex, facets_, roughness_, square_root(vertex.color)};
    // From within, there is only the glass.
    const F outside = pick(vertex.bsdf_side < 0 && vertex.refracts(), F(0), F(1));
    const F brightness = luminance(vertex.color), dielectric = outside * (1 - metallic);
    const Rgb hue = pick(brightness > 0, vertex.color / brightness, Rgb::all(1));
    const F tinted = dielectric * vertex.read(&Principled::specular_tint);
    exact_share_ = dielectric - tinted - outside * glass_share_;
    f0_ = vertex.color * (outside * metallic) + hue * (tinted * head_on_reflectance(eta_));
    f90_ = outside * metallic + tinted;
    diffuse_ = vertex.color * (dielectric - outside * glass_share_);
    flatness_ = vertex.read(&Principled::flatness);
    sheen_ = mix(Rgb::all(1), hue, vertex.read(&Principled::sheen_tint)) *
             (dielectric * vertex.read(&Principled::sheen));
    coat_ = 0.25F * outside * vertex.read(&Principled::clear_coat);
    coat_alpha_squared_ = square(mix(F(0.1F), F(0.001F), vertex.read(&Principled::clear_coat_gloss)));

    const F broad = max_component(diffuse_ + sheen_ * 0.1F), coat = coat_ * coat_fresnel(out_.z);
    const F glossy = outside * max(max_component(fresnel(out_.z)), F(0.02F));
    const F total = max(broad + coat + glossy + glass_share_, F(1e-9F));
    chances_ = {broad / total, coat / total, glossy / total, glass_share_ / total};
  }

  RW_KERNEL static MaskOf<F> is_delta() { return false; }
  RW_KERNEL MaskOf<F> is_clear() const { return glass_share_ > 0; }
  RW_KERNEL Rgb matte() const { return diffuse_; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    BsdfEvalOf<F> sum;
    if (any(in.z > 0)) {
      const auto [share, pdf, cosine] = facets_.reflection(out_, in);
      const F lambert = in.z * kInvPi;
      sum = {fresnel(cosine) * share + diffuse_ * (diffuse_factor(in.z, cosine) * lambert) +
                 sheen_ * (schlick_weight(cosine) * in.z),
             chances_[kGlossy] * pdf + chances_[kBroad] * lambert};
      if (any(coat_ > 0)) sum += coat(in, cosine);
      sum = pick(in.z > 0, sum, BsdfEvalOf<F>{});
    }
    if (any(is_clear()))
      sum += pick(is_clear(), glass_.eval(in).scaled(glass_share_, chances_[kGlass]), BsdfEvalOf<F>{});
    return sum;
  }

  RW_STAGE BsdfSampleOf<F> sample(Vec2<F> u) const {
    Vec3<F> in;
    MaskOf<F> is_valid = false;
    for_each_choice(chances_, u, [&](int lobe, const Vec2<F>& own, MaskOf<F> lanes) {
      if (lobe == kGlass) {
        const BsdfSampleOf<F> through = glass_.sample(own);
        in = pick(lanes, through.in, in);
        is_valid = is_valid || (lanes && through.pdf > 0);
        return;
      }
      in = pick(lanes,
                lobe == kBroad
                    ? sample_cosine_hemisphere(own)
                    : reflect(out_, lobe == kCoat ? coat_facet(own) : facets_.sample_visible(out_, own)),
                in);
      is_valid = is_valid || (lanes && in.z > 0);
    });
    return pick(is_valid, sample_along(in, eval(in)), BsdfSampleOf<F>{});
  }

 private:
  enum Lobe : uint8_t { kBroad, kCoat, kGlossy, kGlass };

  /// But for what the glass reflects.
  RW_KERNEL Rgb fresnel(F cosine) const {
    const Rgb exact = Rgb::all(exact_share_ * refraction(cosine, eta_).reflectance);
    return max(mix(f0_, Rgb::all(f90_), schlick_weight(cosine)) + exact, Rgb{});
  }

  /// `at_facet` is the cosine between either direction and their halfway vector.
  RW_KERNEL F diffuse_factor(F cosine, F at_facet) const {
    const F outwards = schlick_weight(out_.z), inwards = schlick_weight(cosine);
    const F retro = 2 * roughness_ * square(at_facet);
    const F usual = (1 - 0.5F * outwards) * (1 - 0.5F * inwards) +
                    retro * (outwards + inwards + outwards * inwards * (retro - 1));
    if (!any(flatness_ > 0)) return usual;
    const F grazing = mix(F(1), 0.5F * retro, outwards) * mix(F(1), 0.5F * retro, inwards);
    return mix(usual, 1.25F * (grazing * (1 / (out_.z + cosine) - 0.5F) + 0.5F), flatness_);
  }

  RW_KERNEL static F coat_fresnel(F cosine) { return mix(F(0.04F), F(1), schlick_weight(cosine)); }

  /// Its facets follow Berry's distribution, and mask as GGX's of a fixed roughness do.
  RW_KERNEL BsdfEvalOf<F> coat(Vec3<F> in, F at_facet) const {
    const Vec3<F> facet = normalize(out_ + in);
    const F a2 = coat_alpha_squared_;
    const F ndf = (a2 - 1) * kInvPi / (log(a2) * (square(facet.x) + square(facet.y) + a2 * square(facet.z)));
    const auto unmasked = [](Vec3<F> v) { return 2 * v.z / (v.z + GgxOf<F>{0.25F}.stretch(v)); };
    return {Rgb::all(coat_ * coat_fresnel(at_facet) * ndf * unmasked(out_) * unmasked(in) * in.z),
            chances_[kCoat] * ndf * facet.z / (4 * at_facet)};
  }

  RW_KERNEL Vec3<F> coat_facet(Vec2<F> u) const {
    const F a2 = coat_alpha_squared_, sine_squared = (pow(a2, 1 - u.y) - a2) / (1 - a2);
    const Vec2<F> ring = on_circle(u.x) * safe_sqrt(sine_squared);
    return {ring.x, ring.y, safe_sqrt(1 - sine_squared)};
  }

  Vec3<F> out_;
  F eta_, roughness_, flatness_;
  FacetsOf<F> facets_;
  /// The gloss reflects this share of what Fresnel's equations give, plus Schlick's blend of the other two.
  F exact_share_, f90_;
  Rgb f0_, diffuse_, sheen_;
  F coat_, coat_alpha_squared_, glass_share_;
  Glass::Bsdf<F> glass_;
  std::array<F, 4> chances_;
};

}  // namespace raywright
