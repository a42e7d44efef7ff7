#include "render/tracer.h"

#include "kernel/shapes/shape.h"
#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/triangle.h"

namespace raywright {

std::span<const Hit> Tracer::nearest(std::span<const Ray> rays) {
  hits_.resize(rays.size());
  tracing_.traversal.nearest(world().geometry, rays, hits_);
  return hits_;
}

std::span<const Hit> Tracer::nearest_coherent(std::span<const Ray> rays) {
  hits_.resize(rays.size());
  tracing_.traversal.nearest_coherent(world().geometry, rays, hits_);
  return hits_;
}

std::span<const uint8_t> Tracer::occluded(std::span<const Ray> rays) {
  blocked_.resize(rays.size());
  tracing_.traversal.occluded(world().geometry, rays, blocked_);
  return blocked_;
}

SurfacePoint Tracer::surface(const Ray& ray, const Hit& hit) const {
  if (hit.leaf.kind() == NodeRef::kTriangles) return triangle_surface(world(), ray, hit);
  if (const auto surface = shape_surface(world(), hit.leaf.index(), hit.instance, ray)) return *surface;
  // CSG may see a skin vanish only once it looks past the ray's end. Nothing is known of it but its place.
  const Vec3f facing = -normalize(ray.direction);
  return {.position = ray.origin + ray.direction * hit.t,
          .clearance = rounding_error<float>(8) * (length(ray.origin) + length(ray.direction) * hit.t),
          .normal = facing,
          .shading_normal = facing,
          .material = &world().materials[world().geometry.shapes[hit.leaf.index()].material]};
}

}  // namespace raywright
