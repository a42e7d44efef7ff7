// A surface as a path meets it: with its textures read, a side chosen, and the media on both sides known.
#pragma once

#include <optional>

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

/// Back along a ray, in a shading frame; always above the horizon.
template <typename F>
RW_KERNEL Vec3<F> local_outwards(const Frame<F>& frame, Vec3<F> direction) {
  const Vec3<F> out = frame.to_local(-direction);
  return {out.x, out.y, min(max(out.z, F(std::numeric_limits<float>::epsilon())), F(1))};
}

class Vertex {
 public:
  /// `direction` is that of the arriving ray, of unit length, and `medium` what it came through; null is air.
  RW_KERNEL_CALL Vertex(const World& world, const SurfacePoint& point, Vec3f direction,
                        const WorldMaterial* medium = nullptr);

  /// The material's numbers at this point.
  RW_KERNEL const MaterialValues& values() const { return mapped_ ? *mapped_ : *surface.material; }

  /// Whether a ray goes on as if nothing were here: through a hole that alpha makes, given a uniform number,
  /// or through the part of a solid's surface that lies inside one of higher priority.
  RW_KERNEL bool lets_pass(float u) const { return hidden_ || u >= alpha; }
  RW_KERNEL bool may_let_pass() const { return hidden_ || alpha < 1; }

  /// A ray along `direction`, which is `in` in the local frame.
  RW_KERNEL Ray leave(Vec3f in, Vec3f direction) const {
    return {in.z < 0 ? surface.just_off(-side) : leaving_point(surface, side, in.z), kInfinity, direction};
  }

  RW_KERNEL const WorldMaterial* medium_towards(Vec3f in) const { return in.z < 0 ? beyond : medium; }

  /// In the local frame.
  RW_KERNEL_CALL Vec3f coat_normal(const World& world) const;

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
  RW_KERNEL_CALL void read_maps(const World& world);
  RW_KERNEL_CALL void find_media(const World& world);

  std::optional<MaterialValues> mapped_;
  bool hidden_ = false;
};

}  // namespace raywright
