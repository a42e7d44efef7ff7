// The boundary between two clear media, smooth or rough (Walter et al. 2007).
#pragma once

#include <bit>
#include <span>

#include "kernel/materials/ggx.h"
#include "kernel/materials/scatter.h"
#include "math/random.h"

namespace raywright {

struct Refraction {
  /// The share of unpolarised light that is reflected; 1 beyond the critical angle.
  float reflectance;
  /// Of the refracted ray's angle to the normal.
  float cosine;

  RW_KERNEL Vec3f direction(Vec3f out, Vec3f normal, float eta) const {
    return normal * (dot(out, normal) / eta - cosine) - out / eta;
  }
};

/// By the laws of Snell and Fresnel. `eta` is the far side's index of refraction over the near side's.
RW_KERNEL Refraction refraction(float cosine, float eta) {
  const float beyond_squared = 1 - (1 - square(cosine)) / square(eta);
  if (beyond_squared <= 0) return {1, 0};
  const float beyond = std::sqrt(beyond_squared);
  const float across = (cosine - eta * beyond) / (cosine + eta * beyond);
  const float along = (eta * cosine - beyond) / (eta * cosine + beyond);
  return {(square(across) + square(along)) / 2, beyond};
}

/// The share of light that rough glass of one roughness and index loses between its facets, from outside and
/// from inside, at even steps of the cosine.
struct GlassLoss {
  std::array<std::array<float, GgxAlbedoTable::kSteps + 1>, 2> by_angle;
  /// Weighted by the cosine.
  std::array<float, 2> average;
};

class GlassBsdf {
 public:
  /// `losses` are at even steps of roughness, or just one, or none. `inside` says which side `out` is on.
  RW_KERNEL GlassBsdf(Vec3f out, float eta, Color tint, float roughness,
                      std::span<const GlassLoss> losses = {}, bool inside = false)
      : out_(out),
        eta_(eta),
        tint_(tint),
        ggx_{std::abs(eta - 1) < kLeastContrast ? 0 : square(roughness)},
        side_(inside ? 1 : 0) {
    if (ggx_.smooth() || losses.empty()) return;
    losses_ = &losses[std::lround(roughness * static_cast<float>(losses.size() - 1))];
    lost_ = loss(side_, out.z);
    near_weight_ = losses_->average[side_];
    total_weight_ = near_weight_ + square(eta) * losses_->average[1 - side_];
  }

  RW_KERNEL bool sharp() const { return ggx_.smooth(); }
  RW_KERNEL static Color matte() { return {}; }

  RW_KERNEL Response respond(Vec3f in) const {
    if (ggx_.smooth()) return {};
    const bool through = in.z < 0;
    auto [value, density] = through ? transmission(in) : reflection(in);
    if (lost_ > 0) {
      // What was lost comes back evenly, more of it on the denser side, which keeps the whole reciprocal.
      const float lambert = std::abs(in.z) * kInvPi;
      value += lost_ * loss(through ? 1 - side_ : side_, std::abs(in.z)) * lambert / total_weight_;
      density = mix(density,
                    lambert * (through ? total_weight_ - near_weight_ : near_weight_) / total_weight_, lost_);
    }
    return {(through ? tint_ : Color::all(1)) * value, density};
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    if (ggx_.smooth()) {
      const Refraction bent = refraction(out_.z, eta_);
      if (u.x < bent.reflectance) return {mirrored(out_), Color::all(1), kInfinity};
      // Radiance is denser in the denser medium.
      return {bent.direction(out_, {0, 0, 1}, eta_), tint_ / square(eta_), kInfinity};
    }
    if (choose(lost_, u.x)) {
      const float side = choose(near_weight_ / total_weight_, u.x) ? 1 : -1;
      const Vec3f in = sample_cosine_hemisphere(u) * side;
      return scatter_along(in, respond(in));
    }
    // The facet takes both numbers, so the choice at it is made from their last bits.
    const Vec3f facet = ggx_.sample_visible(out_, u);
    const Refraction bent = refraction(dot(out_, facet), eta_);
    const bool reflected =
        unit_float(hash(std::bit_cast<uint32_t>(u.x), std::bit_cast<uint32_t>(u.y))) < bent.reflectance;
    const Vec3f in = reflected ? reflect(out_, facet) : bent.direction(out_, facet, eta_);
    return reflected == (in.z > 0) ? scatter_along(in, respond(in)) : Scatter{};
  }

 private:
  /// Between media more alike than this, roughness spreads light too little for single precision.
  static constexpr float kLeastContrast = 1e-3F;

  struct Lobe {
    float value, density;
  };

  RW_KERNEL Lobe reflection(Vec3f in) const {
    const auto [share, density, cosine] = ggx_.reflection(out_, in);
    const float reflectance = refraction(cosine, eta_).reflectance;
    return {reflectance * share, reflectance * density};
  }

  RW_KERNEL Lobe transmission(Vec3f in) const {
    const Vec3f between = out_ + in * eta_;
    const Vec3f facet = normalize(between) * std::copysign(1.0F, between.z);
    const float cos_out = dot(out_, facet);
    const float cos_in = -dot(in, facet);
    if (!(cos_out > 0 && cos_in > 0)) return {0, 0};
    const float common = 4 * ggx_.density(facet) * (1 - refraction(cos_out, eta_).reflectance) * cos_out *
                         cos_in / dot(between, between);
    return {common * ggx_.visibility(out_.z, -in.z) * -in.z,
            common * square(eta_) * ggx_.reflection_density_factor(out_.z)};
  }

  RW_KERNEL float loss(int side, float cosine) const {
    const auto [index, fraction] = GgxAlbedoTable::Step::at(cosine);
    return mix(losses_->by_angle[side][index], losses_->by_angle[side][index + 1], fraction);
  }

  Vec3f out_;
  float eta_;
  Color tint_;
  Ggx ggx_;
  int side_;
  const GlassLoss* losses_ = nullptr;
  float lost_ = 0, near_weight_ = 0, total_weight_ = 0;
};

}  // namespace raywright
