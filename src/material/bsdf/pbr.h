// All of glTF's model: a clear coat, over sheen, over a thin film, over a blend of a diffuse base and a clear
// one.
//
// A layer passes on the smaller of what it lets through along the two directions. That is reciprocal and
// gains no energy, whatever lies beneath.
#pragma once

#include "material/bsdf/glass.h"
#include "material/bsdf/sheen.h"
#include "material/bsdf/thin_film.h"
#include "material/bsdf/thin_wall.h"

namespace raywright {

struct Pbr {
  static constexpr Heading kHeading{"pbr", "glTF's metallic-roughness model, with its extensions"};

  PbrBase base{};
  Input<float> transmission = 0;
  bool solid = false;
  Input<Color> sheen{};
  Input<float> sheen_roughness = 0;
  Input<float> clear_coat = 0, clear_coat_roughness = 0;
  /// As a material's own normal map.
  Input<float> clear_coat_normal_map = 1;
  Input<float> anisotropy = 0;
  Input<float> iridescence = 0, iridescence_thickness = 400;
  float iridescence_ior = 1.3F;
  Input<float> diffuse_transmission = 0;
  Input<Color> diffuse_transmission_color = Color::all(1);

  void declare(auto& schema, auto& material) {
    schema.input({"color"}, material.color, kZeroToOne);
    schema.input({"metallic"}, base.metallic, kZeroToOne);
    schema.input({"roughness"}, base.roughness, kZeroToOne);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
    schema.input({"specular", "Scales the gloss of what is not metal"}, base.specular, kZeroToOne);
    schema.input({"specular_color", "Scales that gloss head-on"}, base.specular_color, kZeroOrMore);
    schema.input({"transmission", "How much of the base is clear"}, transmission, kZeroToOne);
    schema.flag({"solid", "Whether that refracts, or is a thin wall"}, solid);
    material.declare_dispersion(schema);
    material.interior.declare(schema);
    schema.input({"diffuse_transmission", "How much of the diffuse light goes on through, as in a leaf"},
                 diffuse_transmission, kZeroToOne);
    schema.input({"diffuse_transmission_color"}, diffuse_transmission_color, kZeroToOne);
    schema.input({"anisotropy", "Stretches highlights along u, as on brushed metal"}, anisotropy, kZeroToOne);
    schema.number({"anisotropy_rotation", "Turns them towards v, in degrees"}, material.anisotropy_rotation);
    schema.texture({"anisotropy_map", "Directions to turn in place of u: red along u, green along v"},
                   material.anisotropy_map);
    schema.input({"iridescence", "How much has a thin film on it, as of soap or oil"}, iridescence,
                 kZeroToOne);
    schema.input({"iridescence_thickness", "In nanometres"}, iridescence_thickness, kZeroOrMore);
    schema.number({"iridescence_ior"}, iridescence_ior, {1, 100});
    schema.input({"sheen", "The colour of cloth at grazing angles"}, sheen, kZeroToOne);
    schema.input({"sheen_roughness"}, sheen_roughness, kZeroToOne);
    schema.input({"clear_coat", "A varnish"}, clear_coat, kZeroToOne);
    schema.input({"clear_coat_roughness"}, clear_coat_roughness, kZeroToOne);
    schema.texture({"clear_coat_normal_map"}, clear_coat_normal_map);
  }

  bool has_layers() const {
    return clear_coat.value > 0 || transmission.value > 0 || sheen.value != Color{} || anisotropy.value > 0 ||
           iridescence.value > 0 || diffuse_transmission.value > 0;
  }

  BsdfTraits traits() const {
    BsdfTraits traits = base.traits();
    traits.is_clear = transmission.value > 0;
    traits.refracts = traits.is_clear && solid;
    traits.is_anisotropic = anisotropy.value > 0;
    traits.is_dull = traits.is_dull && !has_layers();
    return traits;
  }

  RW_KERNEL static ClassicTerms classic(const auto& vertex) {
    GlossOf<float> gloss = PbrBase::gloss_at(vertex, &Pbr::base);
    const float cosine = vertex.out.z, clear = vertex.read(&Pbr::transmission) * (1 - gloss.metallic);
    const float coat = vertex.read(&Pbr::clear_coat) * mix(kCoatF0, 1.0F, schlick_weight(cosine)) *
                       smoothstep(kBlurringRoughness, 0.0F, vertex.read(&Pbr::clear_coat_roughness));
    Color color = vertex.color;
    if (const float share = vertex.read(&Pbr::iridescence); share > 0) {
      const ThinFilmOf<float>::Angle film = film_at(vertex).at(cosine);
      gloss.f0 = mix(gloss.f0, film.reflectance_over(gloss.f0), share);
      color = mix(color, film.reflectance_over(color), share * gloss.metallic);
    }
    ClassicTerms terms = classic_gloss(gloss, color, cosine, 1 - clear, coat);
    if (const float share = vertex.read(&Pbr::diffuse_transmission) * (1 - clear - gloss.metallic);
        share > 0) {
      terms.diffuse = max(terms.diffuse - color * share, Color{});
      terms.diffuse_transmission = vertex.read(&Pbr::diffuse_transmission_color) * share;
    }
    terms.diffuse += vertex.read(&Pbr::sheen) * square(1 - cosine) * 0.5F;
    terms.clear = vertex.color * clear;
    return terms;
  }

  template <typename F>
  RW_KERNEL static ThinFilmOf<F> film_at(const VertexOf<F>& vertex) {
    return {vertex.read(&Pbr::iridescence_ior), vertex.read(&Pbr::iridescence_thickness)};
  }

  static constexpr float kCoatF0 = 0.04F;

  template <typename F>
  class Bsdf;

  bool operator==(const Pbr&) const = default;
};

template <typename F>
class Pbr::Bsdf {
 public:
  using Mask = MaskOf<F>;
  using Eval = BsdfEvalOf<F>;
  using Sample = BsdfSampleOf<F>;

  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : ggx_table_(&vertex.world().tables->ggx_albedo),
        sheen_table_(&vertex.world().tables->sheen_albedo),
        out_(vertex.out),
        sheen_(vertex.read(&Pbr::sheen)),
        sheen_roughness_(vertex.read(&Pbr::sheen_roughness)),
        coat_(vertex.read(&Pbr::clear_coat)),
        coat_frame_(Frame<F>::around(vertex.local_normal(&Pbr::clear_coat_normal_map))),
        coat_out_(coat_frame_.to_local(out_)) {
    GlossOf<F> gloss = PbrBase::gloss_at(vertex, &Pbr::base);
    gloss.anisotropy = vertex.read(&Pbr::anisotropy);
    if (const F share = vertex.read(&Pbr::iridescence); any(share > 0)) {
      film_ = {*ggx_table_, out_, gloss, vertex.color, film_at(vertex), share};
      film_chance_ = film_.chance();
      gloss = film_.beneath(gloss);
    }
    clear_ = vertex.read(&Pbr::transmission) * (1 - gloss.metallic);
    const Mask is_solid = vertex.read(&Pbr::solid);
    has_glass_ = clear_ > 0 && is_solid;
    has_wall_ = clear_ > 0 && !is_solid;
    if (any(has_glass_))
      glass_ = {vertex, {GgxOf<F>::of(gloss.roughness, gloss.anisotropy)}, gloss.roughness, vertex.color};
    if (any(has_wall_)) wall_ = {*ggx_table_, out_, gloss, vertex.color};
    // With the clear part taken out, more of what is left is metal.
    gloss.metallic = pick(clear_ < 1, min(gloss.metallic / (1 - clear_), F(1)), F(0));
    const F onwards = vertex.read(&Pbr::diffuse_transmission);
    opaque_ = {*ggx_table_, out_, gloss, vertex.color, 1 - onwards};
    if (any(onwards > 0)) {
      onwards_color_ = vertex.read(&Pbr::diffuse_transmission_color) * onwards;
      onwards_chance_ = min(share_of(max_component(onwards_color_) * (1 - gloss.metallic),
                                     max_component(vertex.color) * (1 - onwards * (1 - gloss.metallic))),
                            F(0.9F));
    }

    const F coat_roughness = vertex.read(&Pbr::clear_coat_roughness);
    coat_ggx_ = {square(coat_roughness)};
    coat_roughness_ = GgxAlbedoTable::StepOf<F>::at(coat_roughness);
    coat_chance_ = coat_reflects(out_);
    sheen_outwards_ = sheen_albedo(out_);
    sheen_chance_ = min(max_component(sheen_) * sheen_outwards_, F(0.5F));
  }

  RW_KERNEL Mask is_delta() const {
    Mask base = clear_ == 1 || (opaque_.is_delta() && onwards_chance_ == 0);
    if (any(has_glass_)) base = base && (!has_glass_ || glass_.is_delta());
    if (any(has_wall_)) base = base && (!has_wall_ || wall_.is_delta());
    if (any(film_chance_ > 0))
      base = pick(film_chance_ > 0, film_.is_delta() && (base || film_chance_ == 1), base);
    return base && sheen_chance_ == 0 && (coat_ == 0 || coat_ggx_.smooth());
  }
  RW_KERNEL Mask is_clear() const { return clear_ > 0; }

  RW_KERNEL Vec3<F> matte() const {
    return opaque_.matte() * ((1 - clear_) * through_film(out_) * layers_along(out_).reaching_base);
  }

  RW_STAGE Eval eval(const Vec3<F>& in) const {
    Eval sum = opaque_.eval(in).scaled(1, 1 - onwards_chance_);
    if (const Mask lanes = in.z < 0 && onwards_chance_ > 0; any(lanes)) {
      const F lambert = -in.z * kInvPi;
      sum +=
          pick(lanes, Eval{onwards_color_ * (opaque_.under_gloss(in) * lambert), onwards_chance_ * lambert},
               Eval{});
    }
    sum = sum.scaled(1 - clear_, 1 - clear_);
    if (any(has_glass_)) sum += pick(has_glass_, glass_.eval(in).scaled(clear_, clear_), Eval{});
    if (any(has_wall_)) sum += pick(has_wall_, wall_.eval(in).scaled(clear_, clear_), Eval{});
    if (any(film_chance_ > 0)) {
      sum = sum.scaled(through_film(in), 1 - film_chance_);
      sum += pick(film_chance_ > 0, film_.eval(in).scaled(1, film_chance_), Eval{});
    }
    const Layers layers = layers_along(in);
    sum = sum.scaled(layers.reaching_base, (1 - coat_chance_) * (1 - sheen_chance_));
    if (const Mask lanes = in.z > 0 && sheen_chance_ > 0; any(lanes)) {
      // Smooth sheen would reflect more than it receives at the horizon.
      const F value = raywright::sheen(sheen_roughness_, out_, in) * in.z / max(layers.sheen_albedo, F(1));
      sum += pick(
          lanes,
          Eval{sheen_ * value, in.z * kInvPi}.scaled(layers.through_coat, (1 - coat_chance_) * sheen_chance_),
          Eval{});
    }
    const Vec3<F> coat_in = coat_frame_.to_local(in);
    if (const Mask lanes = in.z > 0 && coat_ > 0 && !coat_ggx_.smooth() && coat_in.z > 0; any(lanes)) {
      const auto [share, pdf, cosine] = coat_ggx_.reflection(coat_out_, coat_in);
      sum += pick(lanes,
                  Eval{Vec3<F>::all(coat_ * mix(F(kCoatF0), F(1), schlick_weight(cosine)) * share),
                       coat_chance_ * pdf},
                  Eval{});
    }
    return sum;
  }

  RW_STAGE Sample sample(Vec2<F> u) const {
    // Each choice stretches the number again, but only for the lanes that make it.
    const Mask on_coat = choose(coat_chance_, u.x);
    const Mask on_sheen = choose(pick(on_coat, F(0), sheen_chance_), u.x);
    const Mask on_film =
        any(film_chance_ > 0) ? choose(pick(on_coat || on_sheen, F(0), film_chance_), u.x) : Mask(false);
    const Mask on_base = !on_coat && !on_sheen && !on_film;
    const Mask on_clear = choose(pick(on_base, clear_, F(0)), u.x);
    // Only a delta lobe's weight and pdf are kept. Any other pdf only says that there is a direction.
    Sample result;
    if (any(on_base && !on_clear)) result = sample_diffuse_base(u);
    if (any(on_clear && has_glass_)) result = pick(on_clear && has_glass_, glass_.sample(u), result);
    if (any(on_clear && has_wall_)) result = pick(on_clear && has_wall_, wall_.sample(u), result);
    if (any(on_film)) result = pick(on_film, film_.sample(u), result);
    if (any(result.pdf == kInfinity)) {
      result.weight *= pick(on_film, 1 / film_chance_, through_film(result.in) / (1 - film_chance_)) *
                       layers_along(result.in).reaching_base / ((1 - coat_chance_) * (1 - sheen_chance_));
    }
    if (any(on_sheen)) result = pick(on_sheen, Sample{sample_cosine_hemisphere(u), {}, 1}, result);
    if (any(on_coat)) result = pick(on_coat, sample_coat(u), result);
    const Mask is_broad = result.pdf > 0 && result.pdf < kInfinity;
    if (any(is_broad)) result = pick(is_broad, sample_along(result.in, eval(result.in)), result);
    return pick(result.pdf > 0, result, Sample{});
  }

 private:
  /// For light that comes in along one direction and leaves along `out_`.
  struct Layers {
    F through_coat, sheen_albedo, reaching_base;
  };

  RW_STAGE Layers layers_along(const Vec3<F>& in) const {
    const F through_coat = 1 - max(coat_chance_, coat_reflects(in));
    const F albedo = max(sheen_outwards_, sheen_albedo(in));
    return {through_coat, albedo, through_coat * (1 - max_component(sheen_) * min(albedo, F(1)))};
  }

  RW_KERNEL F through_film(const Vec3<F>& in) const {
    return any(film_chance_ > 0) ? pick(film_chance_ > 0, film_.passes(in), F(1)) : F(1);
  }

  RW_KERNEL Sample sample_diffuse_base(Vec2<F> u) const {
    if (!any(onwards_chance_ > 0)) return opaque_.sample(u);
    const Mask goes_on = choose(onwards_chance_, u.x);
    Sample reflected = opaque_.sample(u);
    reflected.weight *= 1 / (1 - onwards_chance_);
    return pick(goes_on, Sample{-sample_cosine_hemisphere(u), {}, 1}, reflected);
  }

  RW_KERNEL Sample sample_coat(Vec2<F> u) const {
    const Vec3<F> coat_in = reflect(coat_out_, coat_ggx_.sample_visible(coat_out_, u));
    const Vec3<F> in = coat_frame_.to_world(coat_in);
    return pick(coat_ggx_.smooth(),
                Sample{coat_frame_.to_world(mirrored(coat_out_)), Vec3<F>::all(1), kInfinity},
                Sample{in, {}, pick(coat_in.z > 0 && in.z > 0, F(1), F(0))});
  }

  RW_KERNEL F coat_reflects(Vec3<F> direction) const {
    if (!any(coat_ > 0)) return 0;
    return coat_ * ggx_table_->at(coat_roughness_, abs(dot(direction, coat_frame_.z))).reflected(kCoatF0, 1);
  }

  RW_KERNEL F sheen_albedo(Vec3<F> direction) const {
    return any(max_component(sheen_) > 0) ? sheen_table_->at(sheen_roughness_, abs(direction.z)) : F(0);
  }

  const GgxAlbedoTable* ggx_table_;
  const SheenAlbedoTable* sheen_table_;
  Vec3<F> out_;
  /// The share of the base that is clear.
  F clear_;
  /// Each of the two is made only if some lane has it.
  Mask has_glass_, has_wall_;
  Glass::Bsdf<F> glass_;
  ThinWallBsdf<F> wall_;
  PbrBase::Bsdf<F> opaque_;
  /// Of diffuse transmission.
  Vec3<F> onwards_color_;
  F onwards_chance_ = 0;
  /// It too is made only if some lane has it.
  IridescenceBsdf<F> film_;
  F film_chance_ = 0;
  Vec3<F> sheen_;
  F sheen_roughness_, sheen_outwards_;
  F coat_;
  GgxOf<F> coat_ggx_;
  GgxAlbedoTable::StepOf<F> coat_roughness_;
  Frame<F> coat_frame_;
  Vec3<F> coat_out_;
  F coat_chance_, sheen_chance_;
};

}  // namespace raywright
