// Phong's model, read so that it is reciprocal and conserves energy (Lafortune and Willems 1994).
//
// The highlight keeps the height that it has under the classic methods, so it holds 2 / (shininess + 2) of
// its colour. If all the terms together would reflect more than they receive, they are scaled down alike.
#pragma once

#include "material/bsdf/classic.h"
#include "material/bsdf/fresnel.h"
#include "material/medium.h"
#include "math/warp.h"

namespace raywright {

struct Phong {
  static constexpr Heading kHeading{"phong", "The classic model"};

  Color highlight{};
  float shininess = 25;
  Color mirror{}, transmit{};

  void declare(auto& schema, auto& material) {
    schema.input({"diffuse"}, material.color, kZeroOrMore);
    schema.color({"specular"}, highlight, kZeroOrMore);
    schema.number({"shininess"}, shininess, kZeroOrMore);
    schema.color({"mirror"}, mirror, kZeroToOne);
    schema.color({"transmit"}, transmit, kZeroToOne);
    schema.number({"ior"}, material.ior, kRefractiveIndex);
  }
  BsdfTraits traits() const {
    const bool is_clear = transmit != Color{};
    return {
        .refracts = is_clear, .is_clear = is_clear, .roughness = is_clear || mirror != Color{} ? 0.0F : 1.0F};
  }
  RW_KERNEL ClassicTerms classic(const auto& vertex) const {
    return {vertex.color, {}, highlight, shininess, mirror, transmit};
  }

  template <typename F>
  class Bsdf;

  bool operator==(const Phong&) const = default;
};

template <typename F>
class Phong::Bsdf {
 public:
  using Rgb = Vec3<F>;

  RW_KERNEL explicit Bsdf(const VertexOf<F>& vertex)
      : out_(vertex.out), eta_(vertex.eta), shininess_(vertex.read(&Phong::shininess)) {
    const Rgb highlight = vertex.read(&Phong::highlight), mirror = vertex.read(&Phong::mirror),
              transmit = vertex.read(&Phong::transmit);
    const Rgb gloss = highlight * (2 / (shininess_ + 2));
    const F scale = 1 / max(max_component(vertex.color + gloss + mirror + transmit), F(1));
    const F reflectance = refraction(out_.z, eta_).reflectance;
    is_clear_ = max_component(transmit) > 0;
    diffuse_ = vertex.color * scale;
    highlight_ = highlight * scale;
    reflected_ = (mirror + transmit * reflectance) * scale;
    refracted_ = transmit * ((1 - reflectance) * scale);
    gloss_chance_ = share_of(max_component(gloss), max_component(vertex.color));
    delta_chance_ = share_of(max_component(reflected_) + max_component(refracted_),
                             max_component(vertex.color + gloss) * scale);
  }

  RW_KERNEL MaskOf<F> is_delta() const { return delta_chance_ == 1; }
  RW_KERNEL MaskOf<F> is_clear() const { return is_clear_; }
  RW_KERNEL Rgb matte() const { return diffuse_; }

  RW_STAGE BsdfEvalOf<F> eval(const Vec3<F>& in) const {
    const F cosine = dot(in, mirrored(out_));
    const F peak = pick(cosine > 0, pow(max(cosine, F(0)), shininess_), F(0));
    return pick(in.z > 0,
                BsdfEvalOf<F>{
                    (diffuse_ + highlight_ * peak) * (in.z * kInvPi),
                    (1 - delta_chance_) * kInvPi * mix(in.z, peak * (shininess_ + 1) * 0.5F, gloss_chance_)},
                BsdfEvalOf<F>{});
  }

  RW_KERNEL BsdfSampleOf<F> sample(Vec2<F> u) const {
    const MaskOf<F> on_delta = choose(delta_chance_, u.x);
    BsdfSampleOf<F> result;
    if (any(!on_delta)) result = sample_broad(u);
    if (any(on_delta)) result = pick(on_delta, sample_delta(u.x), result);
    return result;
  }

 private:
  RW_KERNEL BsdfSampleOf<F> sample_delta(F u) const {
    const F chance = share_of(max_component(refracted_), max_component(reflected_));
    return pick(u >= chance,
                BsdfSampleOf<F>{mirrored(out_), reflected_ / (delta_chance_ * (1 - chance)), kInfinity},
                BsdfSampleOf<F>{refraction(out_.z, eta_).direction(out_, {0, 0, 1}, eta_),
                                refracted_ / (delta_chance_ * chance * square(eta_)), kInfinity});
  }

  RW_KERNEL BsdfSampleOf<F> sample_broad(Vec2<F> u) const {
    const MaskOf<F> is_glossy = choose(gloss_chance_, u.x);
    Vec3<F> in = sample_cosine_hemisphere(u);
    if (any(is_glossy)) {
      const F depth = -expm1(log(1 - u.y) / (shininess_ + 1));
      in = pick(is_glossy, Frame<F>::around(mirrored(out_)).to_world(sample_cap(Vec2<F>{u.x, 1}, depth)), in);
    }
    return sample_along(in, eval(in));
  }

  Vec3<F> out_;
  F eta_, shininess_;
  Rgb diffuse_, highlight_, reflected_, refracted_;
  F gloss_chance_, delta_chance_;
  MaskOf<F> is_clear_;
};

}  // namespace raywright
