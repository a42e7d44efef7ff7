// All of glTF's model: a clear coat, over sheen, over a blend of an opaque base and a clear one.
//
// A layer passes on the smaller of what it lets through along the two directions. That is reciprocal and
// gains no energy, whatever lies beneath.
#pragma once

#include "kernel/materials/glass.h"
#include "kernel/materials/pbr.h"
#include "kernel/materials/sheen.h"

namespace raywright {

/// A wall too thin to bend light. What its facets do not reflect goes on, as spread as the reflection.
struct ThinWallBsdf {
  PbrBsdf facets;
  Vec3f out;
  Color tint;
  float f0;

  RW_KERNEL Response respond(Vec3f in) const {
    const Vec3f above{in.x, in.y, std::abs(in.z)};
    const Response white = facets.respond(above);
    if (white.density == 0) return {};
    const float reflected = reflectance(dot(above, normalize(out + above)));
    const float chance = reflectance(out.z);
    return in.z > 0 ? Response{white.value * reflected, white.density * chance}
                    : Response{white.value * tint * (1 - reflected), white.density * (1 - chance)};
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    const bool reflected = choose(reflectance(out.z), u.x);
    Scatter scatter = facets.sample(u);
    if (scatter.density == 0) return {};
    if (!reflected) scatter = {{scatter.in.x, scatter.in.y, -scatter.in.z}, tint, scatter.density};
    return scatter.density == kInfinity ? scatter : scatter_along(scatter.in, respond(scatter.in));
  }

  RW_KERNEL float reflectance(float cosine) const {
    return f0 > 0 ? mix(f0, 1.0F, schlick_weight(cosine)) : 0;
  }
};

class LayeredBsdf {
 public:
  RW_KERNEL static bool is_needed_for(const MaterialValues& material) {
    return material.clear_coat > 0 || material.transmission > 0 || material.sheen != Color{};
  }

  /// `glass` is the clear base of a solid material. `coat_normal` is local, and faces `out`.
  RW_KERNEL LayeredBsdf(const GgxAlbedoTable& ggx_table, const SheenAlbedoTable& sheen_table, Vec3f out,
                        const MaterialValues& material, Color color, const GlassBsdf& glass,
                        Vec3f coat_normal)
      : ggx_table_(&ggx_table),
        sheen_table_(&sheen_table),
        out_(out),
        clear_(material.transmission * (1 - material.metallic)),
        solid_(material.solid),
        opaque_(ggx_table, out, gloss_of(opaque_part(material, clear_)), color),
        glass_(glass),
        wall_{{ggx_table, out, gloss_of({.roughness = material.roughness, .metallic = 1}), Color::all(1)},
              out,
              color,
              max_component(gloss_f0(material))},
        sheen_(material.sheen),
        sheen_roughness_(material.sheen_roughness),
        coat_(material.clear_coat),
        coat_ggx_{square(material.clear_coat_roughness)},
        coat_roughness_(GgxAlbedoTable::Step::at(material.clear_coat_roughness)),
        coat_frame_(Frame<float>::around(coat_normal)),
        coat_out_(coat_frame_.to_local(out)),
        coat_chance_(coat_reflects(out)),
        sheen_chance_(std::min(max_component(sheen_) * sheen_albedo(out), 0.5F)) {}

  RW_KERNEL bool sharp() const {
    const bool base =
        (clear_ == 1 || opaque_.sharp()) && (clear_ == 0 || (solid_ ? glass_.sharp() : wall_.facets.sharp()));
    return base && sheen_chance_ == 0 && (coat_ == 0 || coat_ggx_.smooth());
  }
  RW_KERNEL Color matte() const { return opaque_.matte() * ((1 - clear_) * reaching_base(out_)); }

  RW_KERNEL Response respond(Vec3f in) const {
    Response sum = opaque_.respond(in).scaled(1 - clear_, 1 - clear_);
    if (clear_ > 0) sum += (solid_ ? glass_.respond(in) : wall_.respond(in)).scaled(clear_, clear_);
    sum = sum.scaled(reaching_base(in), (1 - coat_chance_) * (1 - sheen_chance_));
    if (in.z <= 0) return sum;
    if (sheen_chance_ > 0) {
      // Smooth sheen would reflect more than it receives at the horizon.
      const float value =
          sheen(sheen_roughness_, out_, in) * in.z / std::max({sheen_albedo(out_), sheen_albedo(in), 1.0F});
      sum += Response{sheen_ * value, in.z * kInvPi}.scaled(through_coat(in),
                                                            (1 - coat_chance_) * sheen_chance_);
    }
    const Vec3f coat_in = coat_frame_.to_local(in);
    if (coat_ == 0 || coat_ggx_.smooth() || coat_in.z <= 0) return sum;
    const auto [share, density, cosine] = coat_ggx_.reflection(coat_out_, coat_in);
    return sum +=
           {Color::all(coat_ * mix(kCoatF0, 1.0F, schlick_weight(cosine)) * share), coat_chance_ * density};
  }

  RW_KERNEL Scatter sample(Vec2f u) const {
    Vec3f in;
    if (choose(coat_chance_, u.x)) {
      if (coat_ggx_.smooth()) return {coat_frame_.to_world(mirrored(coat_out_)), Color::all(1), kInfinity};
      const Vec3f coat_in = reflect(coat_out_, coat_ggx_.sample_visible(coat_out_, u));
      in = coat_frame_.to_world(coat_in);
      if (coat_in.z <= 0 || in.z <= 0) return {};
    } else if (choose(sheen_chance_, u.x)) {
      in = sample_cosine_hemisphere(u);
    } else {
      Scatter base = !choose(clear_, u.x) ? opaque_.sample(u) : solid_ ? glass_.sample(u) : wall_.sample(u);
      base.weight *=
          base.density == kInfinity ? reaching_base(base.in) / ((1 - coat_chance_) * (1 - sheen_chance_)) : 0;
      if (base.density == 0 || base.density == kInfinity) return base;
      in = base.in;
    }
    return scatter_along(in, respond(in));
  }

 private:
  static constexpr float kCoatF0 = 0.04F;

  /// With the clear part taken out, more of what is left is metal.
  RW_KERNEL static MaterialValues opaque_part(MaterialValues material, float clear) {
    material.metallic = clear < 1 ? std::min(material.metallic / (1 - clear), 1.0F) : 0;
    return material;
  }

  RW_KERNEL float coat_reflects(Vec3f direction) const {
    return coat_ *
           ggx_table_->at(coat_roughness_, std::abs(dot(direction, coat_frame_.z))).reflected(kCoatF0, 1);
  }
  RW_KERNEL float sheen_albedo(Vec3f direction) const {
    return sheen_table_->at(sheen_roughness_, std::abs(direction.z));
  }
  RW_KERNEL float through_coat(Vec3f in) const { return 1 - std::max(coat_chance_, coat_reflects(in)); }
  RW_KERNEL float reaching_base(Vec3f in) const {
    return through_coat(in) *
           (1 - max_component(sheen_) * std::min(std::max(sheen_albedo(out_), sheen_albedo(in)), 1.0F));
  }

  const GgxAlbedoTable* ggx_table_;
  const SheenAlbedoTable* sheen_table_;
  Vec3f out_;
  /// The share of the base that is clear.
  float clear_;
  bool solid_;
  PbrBsdf opaque_;
  GlassBsdf glass_;
  ThinWallBsdf wall_;
  Color sheen_;
  float sheen_roughness_;
  float coat_;
  Ggx coat_ggx_;
  GgxAlbedoTable::Step coat_roughness_;
  Frame<float> coat_frame_;
  Vec3f coat_out_;
  float coat_chance_, sheen_chance_;
};

}  // namespace raywright
