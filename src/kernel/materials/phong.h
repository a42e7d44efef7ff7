// Phong's model, read so that it is reciprocal and conserves energy (Lafortune and Willems 1994).
//
// The highlight keeps the height that it has under the classic methods, so it holds 2 / (shininess + 2) of
// its colour. If all the terms together would reflect more than they receive, they are scaled down alike.
#pragma once

#include "kernel/materials/glass.h"
#include "scene/material.h"

namespace raywright {

class PhongBsdf {
 public:
  RW_KERNEL PhongBsdf(Vec3f out, const MaterialValues& material, Color color, float eta)
      : out_(out), eta_(eta), shininess_(material.shininess) {
    const Color gloss = material.highlight * (2 / (shininess_ + 2));
    const float scale =
        1 / std::max(max_component(color + gloss + material.mirror + material.transmit), 1.0F);
    const float reflectance = material.transmit == Color{} ? 0 : refraction(out.z, eta).reflectance;
    diffuse_ = color * scale;
    highlight_ = material.highlight * scale;
    reflected_ = (material.mirror + material.transmit * reflectance) * scale;
    refracted_ = material.transmit * ((1 - reflectance) * scale);
    gloss_chance_ = share_of(max_component(gloss), max_component(color));
    sharp_chance_ =
        share_of(max_component(reflected_) + max_component(refracted_), max_component(color + gloss) * scale);
  }

  RW_KERNEL bool sharp() const { return sharp_chance_ == 1; }
  RW_KERNEL Color matte() const { return diffuse_; }

  RW_KERNEL Response respond(Vec3f in) const {
    if (in.z <= 0) return {};
    const float cosine = dot(in, mirrored(out_));
    const float peak = cosine > 0 ? std::pow(cosine, shininess_) : 0;
    return {(diffuse_ + highlight_ * peak) * (in.z * kInvPi),
            (1 - sharp_chance_) * kInvPi * mix(in.z, peak * (shininess_ + 1) / 2, gloss_chance_)};
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    if (choose(sharp_chance_, u.x)) {
      const float chance = share_of(max_component(refracted_), max_component(reflected_));
      if (u.x >= chance) return {mirrored(out_), reflected_ / (sharp_chance_ * (1 - chance)), kInfinity};
      return {refraction(out_.z, eta_).direction(out_, {0, 0, 1}, eta_),
              refracted_ / (sharp_chance_ * chance * square(eta_)), kInfinity};
    }
    if (!choose(gloss_chance_, u.x)) {
      const Vec3f in = sample_cosine_hemisphere(u);
      return scatter_along(in, respond(in));
    }
    const float depth = -std::expm1(std::log1p(-u.y) / (shininess_ + 1));
    const Vec3f in = Frame<float>::around(mirrored(out_)).to_world(sample_cap({u.x, 1}, depth));
    return scatter_along(in, respond(in));
  }

 private:
  Vec3f out_;
  float eta_, shininess_;
  Color diffuse_, highlight_, reflected_, refracted_;
  float gloss_chance_, sharp_chance_;
};

}  // namespace raywright
