// A surface as a path meets it: with its textures read, a side chosen, and the media on both sides known.
#pragma once

#include <optional>

#include "kernel/ray.h"
#include "kernel/surface_point.h"

namespace raywright {

class Vertex {
 public:
  /// `direction` is that of the arriving ray, of unit length, and `medium` what it came through; null is air.
  Vertex(const World& world, const SurfacePoint& point, Vec3f direction,
         const WorldMaterial* medium = nullptr);

  /// The material's numbers at this point.
  RW_KERNEL const MaterialValues& values() const { return mapped_ ? *mapped_ : *surface.material; }

  /// Whether a ray goes on as if nothing were here: through a hole that alpha makes, given a uniform number,
  /// or through the part of a solid's surface that lies inside one of higher priority.
  RW_KERNEL bool lets_pass(float u) const { return hidden_ || u >= alpha; }
  RW_KERNEL bool may_let_pass() const { return hidden_ || alpha < 1; }

  /// A ray along `direction`, which is `in` in the local frame. One that grazes a bulging facet starts from
  /// the curved surface, so that the edge of a shadow does not follow the facets (after Hanika 2021, "Hacking
  /// the shadow terminator").
  RW_KERNEL Ray leave(Vec3f in, Vec3f direction) const {
    if (in.z < 0) return {surface.just_off(-side), kInfinity, direction};
    const float lift = std::max(surface.sag * side, 0.0F) * std::clamp(2 - 4 * in.z, 0.0F, 1.0F);
    return {surface.position + surface.normal * (side * (surface.clearance + lift)), kInfinity, direction};
  }

  RW_KERNEL const WorldMaterial* medium_towards(Vec3f in) const { return in.z < 0 ? beyond : medium; }

  /// In the local frame.
  Vec3f coat_normal(const World& world) const;

  SurfacePoint surface;
  /// 1 from the front or outside, -1 from behind or inside.
  float side;
  /// Its z is the shading normal, on the side that the ray came from.
  Frame<float> frame;
  /// Back along the ray, in that frame; always above the horizon.
  Vec3f out;
  Color color;
  float alpha = 1;
  /// On the ray's side and on the other.
  const WorldMaterial *medium, *beyond;
  /// The far medium's index of refraction over the near one's.
  float eta = 1;

 private:
  void read_maps(const World& world);
  void find_media(const World& world);

  std::optional<MaterialValues> mapped_;
  bool hidden_ = false;
};

}  // namespace raywright
