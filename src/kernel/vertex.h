// A surface as a path meets it: with its colour read, a side chosen, and the media on both sides known.
#pragma once

#include "kernel/bsdf/ggx.h"
#include "kernel/medium/medium.h"
#include "kernel/ray.h"
#include "kernel/surface_point.h"

namespace raywright {

/// Where a shading normal would mirror the viewer into the surface, it is turned until the mirror image just
/// clears (Keller et al. 2017, "The Iray light transport simulation and rendering system", A.3).
template <typename F>
RW_KERNEL Vec3<F> facing_normal(Vec3<F> geometric, Vec3<F> shading, Vec3<F> towards_viewer) {
  const Vec3<F> image = reflect(towards_viewer, shading);
  const F shortfall = 0.25F * min(dot(towards_viewer, geometric), F(0.1F)) - dot(image, geometric);
  if (!any(shortfall > 0)) return shading;
  const Vec3<F> halfway = towards_viewer + normalize(image + geometric * shortfall);
  return pick(shortfall > 0, pick(dot(halfway, geometric) > 0, normalize(halfway), geometric), shading);
}

template <typename F>
class VertexOf {
 public:
  using Mask = MaskOf<F>;
  using Medium = MediumOf<F>;

  /// `direction` is that of the arriving ray, of unit length, and `medium` what it came through.
  RW_STAGE_CALL VertexOf(const World& world, const SurfacePointOf<F>& point, const Vec3<F>& direction,
                         const Medium& medium = nullptr)
      : surface(point),
        side(copysign(F(1), -dot(direction, point.normal))),
        color(value(&MaterialValues::color) * point.tint),
        medium(medium),
        beyond(medium),
        world_(&world),
        traits_(value(&WorldMaterial::traits)) {
    Vec3<F> normal = surface.shading_normal;
    if (any(is(MaterialTrait::kMapped) || is(MaterialTrait::kMasked))) normal = read_maps();
    if (any(is(MaterialTrait::kRefracting))) find_media();
    frame = Frame<F>::around(facing_normal(surface.normal * side, normal * side, -direction));
    out = frame.to_local(-direction);
    out.z = min(max(out.z, F(std::numeric_limits<float>::epsilon())), F(1));
  }

  RW_KERNEL const World& world() const { return *world_; }
  RW_KERNEL Mask is(MaterialTrait trait) const { return (traits_ & static_cast<uint32_t>(trait)) != 0; }

  /// One of the material's own numbers, which no map changes.
  template <typename T, typename Owner>
  RW_KERNEL Like<T, F> value(T Owner::*member) const {
    return surface.of_material([&](const WorldMaterial& material) { return material.*member; });
  }

  /// Those that maps do change, at this point. Each call reads its map again.
  RW_KERNEL F roughness() const { return value(&MaterialValues::roughness) * texel(kRoughnessMap).color.y; }
  RW_KERNEL F metallic() const { return value(&MaterialValues::metallic) * texel(kMetallicMap).color.z; }
  RW_KERNEL F transmission() const {
    return value(&MaterialValues::transmission) * texel(kTransmissionMap).color.x;
  }
  RW_KERNEL F specular() const { return value(&MaterialValues::specular) * texel(kSpecularMap).alpha; }
  RW_KERNEL Vec3<F> specular_color() const {
    return value(&MaterialValues::specular_color) * texel(kSpecularColorMap).color;
  }
  RW_KERNEL Vec3<F> sheen() const { return value(&MaterialValues::sheen) * texel(kSheenMap).color; }
  RW_KERNEL F sheen_roughness() const {
    return value(&MaterialValues::sheen_roughness) * texel(kSheenRoughnessMap).alpha;
  }
  RW_KERNEL F clear_coat() const { return value(&MaterialValues::clear_coat) * texel(kClearCoatMap).color.x; }
  RW_KERNEL F clear_coat_roughness() const {
    return value(&MaterialValues::clear_coat_roughness) * texel(kClearCoatRoughnessMap).color.y;
  }

  /// What it lets straight through, before Fresnel's reflection takes its part.
  RW_KERNEL Vec3<F> clear_share() const {
    return any(is(MaterialTrait::kClear)) ? share_if_clear() : Vec3<F>{};
  }

  /// Whether a ray goes on as if nothing were here: through a hole that alpha makes, given a uniform number,
  /// or through the part of a solid's surface that lies inside one of higher priority.
  RW_KERNEL Mask lets_pass(F u) const { return hidden_ || u >= alpha; }
  RW_KERNEL Mask may_let_pass() const { return hidden_ || alpha < 1; }

  /// A ray along `direction`, which is `in` in the local frame.
  RW_KERNEL RayOf<F> leave(Vec3<F> in, Vec3<F> direction) const {
    return {surface.leaving_point(pick(in.z < 0, -side, side), pick(in.z < 0, F(1), in.z)), kInfinity,
            direction};
  }

  RW_KERNEL Medium medium_towards(Vec3<F> in) const { return pick(in.z < 0, beyond, medium); }

  /// In the local frame.
  RW_KERNEL Vec3<F> coat_normal() const {
    const Mask is_mapped = surface.has_normal_map();
    if (!any(is_mapped)) return {0, 0, 1};
    const Vec3<F> normal = mapped_normal(kClearCoatNormalMap);
    return pick(is_mapped,
                frame.to_local(facing_normal(surface.normal * side, normal * side, frame.to_world(out))),
                Vec3<F>{0, 0, 1});
  }

  SurfacePointOf<F> surface;
  /// 1 from the front or outside, -1 from behind or inside.
  F side;
  /// Its z is the shading normal, on the side that the ray came from.
  Frame<F> frame;
  /// Back along the ray, in that frame; always above the horizon.
  Vec3<F> out;
  Vec3<F> color;
  F alpha = 1;
  /// On the ray's side and on the other.
  Medium medium, beyond;
  /// The far medium's index of refraction over the near one's.
  F eta = 1;

 private:
  RW_KERNEL Mask has_map(MapSlot slot) const {
    return surface.of_material([&](const WorldMaterial& material) { return material.has_map(slot); });
  }

  RW_KERNEL TexelOf<F> texel(MapSlot slot) const {
    return any(is(MaterialTrait::kMapped)) ? surface.read(*world_, slot) : TexelOf<F>{Vec3<F>::all(1), 1};
  }

  /// Sets the colour and the alpha, and returns the shading normal.
  RW_STAGE_CALL Vec3<F> read_maps() {
    const TexelOf<F> base = texel(kColorMap);
    color *= base.color;
    if (const Mask is_masked = is(MaterialTrait::kMasked); any(is_masked)) {
      const F own = value(&MaterialValues::alpha) * base.alpha, cutoff = value(&MaterialValues::alpha_cutoff);
      alpha = pick(is_masked, pick(cutoff > 0, pick(own >= cutoff, F(1), F(0)), own), F(1));
    }
    return mapped_normal(kNormalMap);
  }

  /// The shading normal, bent by one of the material's normal maps if it has that.
  RW_STAGE_CALL Vec3<F> mapped_normal(MapSlot slot) const {
    const Vec3<F>& normal = surface.shading_normal;
    const Mask is_mapped = has_map(slot);
    if (!any(is_mapped)) return normal;
    const auto axes = surface.of_material([&](const WorldMaterial& material) {
      const TextureLayout layout = material.has_map(slot) ? material.maps[slot].layout : TextureLayout{};
      return std::array{layout.u, layout.v};
    });
    const Vec3<F> x_gradient = surface.uv_gradients[0] * axes[0].x + surface.uv_gradients[1] * axes[1].x;
    const Vec3<F> y_gradient = surface.uv_gradients[0] * axes[0].y + surface.uv_gradients[1] * axes[1].y;
    // The picture's x runs where its y stays the same.
    const Vec3<F> level = cross(y_gradient, normal);
    const Vec3<F> tangent = normalize(level) * copysign(F(1), dot(level, x_gradient));
    const Vec3<F> bitangent =
        cross(normal, tangent) * copysign(F(1), dot(cross(normal, tangent), y_gradient));
    // Level 128 is flat.
    const Vec3<F> slope = surface.read(*world_, slot).color * (255.0F / 127) - Vec3<F>::all(128.0F / 127);
    const Vec3<F> bent = normalize(
        (tangent * slope.x + bitangent * slope.y) * value(&MaterialValues::normal_scale) + normal * slope.z);
    return pick(is_mapped && dot(bent, surface.normal) > 0, bent, normal);
  }

  RW_STAGE_CALL void find_media() {
    const Mask refracts = is(MaterialTrait::kRefracting);
    Medium outside = nullptr, inside = surface.material;
    if (!world_->media.solids.empty()) {
      // Two solids that touch have two surfaces here, a rounding apart. Rays step over both at once.
      surface.clearance *= pick(refracts, F(4), F(1));
      const auto medium_on = [&](float which_side) {
        const Vec3<F> point = surface.just_off(which_side);
        return per_lane(refracts, [&](int lane) { return medium_at(*world_, lane_of(point, lane)); });
      };
      outside = medium_on(1);
      const Medium found = medium_on(-1);
      inside = pick(found != nullptr, found, inside);
      hidden_ = refracts && inside == outside;
    }
    medium = pick(refracts, pick(side > 0, outside, inside), medium);
    beyond = pick(refracts, pick(side > 0, inside, outside), beyond);
    const auto index_of = [](const WorldMaterial* own) { return own != nullptr ? own->ior : 1.0F; };
    eta = look_up(beyond, index_of) / look_up(medium, index_of);
  }

  RW_STAGE_CALL Vec3<F> share_if_clear() const {
    const auto is_kind = [&](Material::Kind kind) {
      return surface.of_material([&](const WorldMaterial& material) { return material.kind == kind; });
    };
    Vec3<F> share = pick(is_kind(Material::Kind::kPhong), value(&MaterialValues::transmit), color);
    if (const Mask is_pbr = is_kind(Material::Kind::kPbr); any(is_pbr))
      share *= pick(is_pbr, transmission() * (1 - metallic()), F(1));
    return pick(is(MaterialTrait::kClear), share, Vec3<F>{});
  }

  const World* world_;
  Like<uint32_t, F> traits_;
  Mask hidden_ = false;
};

using Vertex = VertexOf<float>;

}  // namespace raywright
