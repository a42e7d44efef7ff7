#include "query/ray_caster.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "kernel/shapes/triangle.h"
#include "scene/brep/refiner.h"

namespace raywright {
namespace {

/// A power of two, so that scaling by it is exact, which brings any direction within the range of floats.
[[gnu::always_inline]] inline double scale_of(Vec3d direction) {
  constexpr uint64_t kExponent = 0x7ff0'0000'0000'0000;
  const double size = std::max(max_component(abs(direction)), std::numeric_limits<double>::min());
  return 1 / std::bit_cast<double>(std::bit_cast<uint64_t>(size) & kExponent);
}

}  // namespace

void QueryRay::refuse(size_t number) {
  throw Error(fmt::format("ray {} is not finite, or has no direction", number));
}

RayCaster::RayCaster(const Scene& scene)
    : labels_(brep::refined_for_measuring(scene).root),
      compiled_(compile({.root = labels_.root()}, {}, kCompileForQueries)),
      tracing_(compiled_.world) {}

std::vector<Ray> RayCaster::world_rays(std::span<const QueryRay> rays) const {
  std::vector<Ray> batch(rays.size());
  std::ranges::transform(rays, batch.begin(), [&](const QueryRay& ray) {
    const double scale = scale_of(ray.direction);
    return Ray{to_float(ray.origin - compiled_.world.origin),
               static_cast<float>(std::max(ray.t_max, 0.0) / scale), to_float(ray.direction * scale)};
  });
  return batch;
}

std::vector<QueryHit> RayCaster::cast(std::span<const QueryRay> rays) const {
  std::vector<QueryHit> hits = cast_to_surfaces(rays);
  for (QueryHit& hit : hits) hit.t = std::max(hit.t, 0.0);
  return hits;
}

std::vector<QueryHit> RayCaster::cast_to_surfaces(std::span<const QueryRay> rays) const {
  const World& world = compiled_.world;
  const std::vector<Ray> batch = world_rays(rays);
  Tracer tracer(tracing_);
  const std::span<const Hit> hits = tracer.nearest(batch);
  std::vector<QueryHit> answers(rays.size());
  for (size_t i = 0; i < batch.size(); ++i) {
    const Hit& hit = hits[i];
    if (!hit.found()) continue;
    const double scale = scale_of(rays[i].direction);
    const uint32_t part = hit.leaf.kind() == NodeRef::kTriangles ? part_of(world.geometry, hit) : kNone;
    if (part != kNone && world.parts[part].exact == nullptr) {
      // A plain triangle is its own surface.
      answers[i] = {hit.t * scale, plane_normal(world.geometry, hit),
                    labels_.of(compiled_, *tracer.material(hit), part,
                               world.geometry.leaf(hit.leaf).triangle[hit.lane])};
      continue;
    }
    const SurfacePoint surface = tracer.surface(batch[i], hit);
    answers[i] = {(double{hit.t} + surface.exact_shift) * scale,
                  surface.is_exact != 0 ? surface.shading_normal : surface.normal,
                  labels_.of(compiled_, *surface.material, part, surface.triangle)};
  }
  return answers;
}

void RayCaster::find_occluded(std::span<const QueryRay> rays, std::span<bool> occluded) const {
  Tracer tracer(tracing_);
  std::ranges::transform(tracer.any(world_rays(rays)), occluded.begin(), &Hit::found);
}

std::vector<QueryHit> RayCaster::cast_all(std::span<const QueryRay> rays) const {
  std::vector<QueryHit> hits(rays.size());
  parallel_chunks(rays.size(), kQueryBatch, [&](size_t begin, size_t end) {
    std::ranges::copy(cast(rays.subspan(begin, end - begin)), &hits[begin]);
  });
  return hits;
}

}  // namespace raywright
