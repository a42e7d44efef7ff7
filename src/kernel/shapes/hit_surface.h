// The surface that a ray has hit, be it a triangle or an exact shape.
#pragma once

#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/triangle.h"

namespace raywright {

RW_KERNEL SurfacePoint surface_at(const World& world, const Ray& ray, const Hit& hit) {
  if (kPlainOnly || hit.leaf.kind() == NodeRef::kTriangles) return triangle_surface(world, ray, hit);
  // What lies well beyond the hit need not be solved again.
  const Ray shortened{ray.origin, hit.t * (1 + 0x1p-6F), ray.direction, ray.time};
  if (const auto surface = shape_surface(world, hit.leaf.index(), hit.instance, shortened)) return *surface;
  // CSG may see a skin vanish only once it looks past the ray's end. Nothing is known of it but its place.
  const Vec3f facing = -normalize(ray.direction);
  return {.position = ray.origin + ray.direction * hit.t,
          .clearance = rounding_error<float>(8) * (length(ray.origin) + length(ray.direction) * hit.t),
          .normal = facing,
          .shading_normal = facing,
          .material = &world.materials[world.geometry.shapes[hit.leaf.index()].material],
          .time = ray.time};
}

}  // namespace raywright
