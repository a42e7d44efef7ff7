#include "render/integrators/forward/light_paths.h"

#include <utility>

namespace raywright {

LightPaths::LightPaths(TraceContext& tracing, const LightSources& sources, const RenderSettings& settings,
                       Listener listener)
    : world_(tracing.world),
      sources_(sources),
      settings_(settings),
      listener_(std::move(listener)),
      walk_(tracing, *this, /*exact=*/true, /*from_camera=*/false) {}

void LightPaths::trace(uint32_t sample, uint32_t first, uint32_t end) {
  if (settings_.bounces == 0) return;
  const uint64_t paths = settings_.size.area();
  for (uint32_t i = first; i < end; ++i) {
    // All paths are one long sequence, which spreads them evenly. Its name is one that no pixel has.
    const uint64_t number = sample * paths + i;
    const Sampler sampler(kNone - static_cast<uint32_t>(number >> 32), static_cast<uint32_t>(number),
                          settings_.seed);
    const LightSources::Start start = sources_.start(sampler);
    if (start.power == Color{}) continue;
    walk_.add({{.sampler = sampler, .medium = medium_at(world_, start.ray.origin)},
               start.power / static_cast<float>(paths),
               start.point,
               start.makes_caustics},
              start.ray);
  }
  walk_.run();
}

void LightPaths::land(Path& path, const SurfacePoint& surface) {
  if (const PointEmitter* point = std::exchange(path.point, nullptr)) {
    const float distance = length(surface.position - point->position);
    path.power *= square(distance) / point->divisor_at(distance);
  }
}

void LightPaths::passing(Path& path, const Vertex& vertex) const {
  // What only the camera sees takes nothing from the light, but is lit by it.
  if (vertex.is(MaterialTrait::kCameraOnly)) {
    Path landed = path;
    land(landed, vertex.surface);
    landed.power *= vertex.alpha;
    listener_.on_surface(landed, -vertex.frame.to_world(vertex.out), vertex, Bsdf(vertex));
  }
  // The step in radiance is that of an eye's ray, which crosses the other way.
  const float twice = square(vertex.radiance_step());
  path.throughput *= twice;
  path.eta_scale /= twice;
}

void LightPaths::at_surface(Path& path, const Ray& ray, const Vertex& vertex) {
  const SurfacePoint& surface = vertex.surface;
  land(path, surface);
  const Bsdf bsdf(vertex);
  if (!bsdf.is_delta()) listener_.on_surface(path, ray.direction, vertex, bsdf);
  if (path.bounces + 1 == settings_.bounces) return;

  // Light, unlike radiance, keeps its worth across a boundary; and a shading normal makes a BSDF lopsided
  // (Veach 1997, chapter 5).
  BsdfSample scatter = bsdf.sample(path.pair(Dimension::kBsdf));
  if (scatter.pdf == 0) return;
  const float leaving = dot(vertex.frame.to_world(scatter.in), surface.normal) * vertex.side / scatter.in.z;
  const float arriving = dot(ray.direction, surface.shading_normal) / dot(ray.direction, surface.normal);
  if (!(leaving > 0 && arriving > 0)) return;
  scatter.weight *= leaving * (vertex.is(MaterialTrait::kNormalMapped)
                                   ? vertex.out.z / std::abs(dot(ray.direction, surface.normal))
                                   : arriving);
  if (scatter.in.z < 0) {
    scatter.weight *= square(vertex.eta);
    path.eta_scale /= square(vertex.eta);
  }
  path.caustic = path.caustic && scatter.pdf == kInfinity;
  walk_.scatter(path, vertex, scatter, false);
}

void LightPaths::in_medium(Path& path, Vec3f place, const Phase& phase) const {
  path.point = nullptr;
  path.caustic = false;
  if (listener_.on_medium) listener_.on_medium(path, place, phase);
  if (path.medium->counts_bounces && path.bounces + 1 == settings_.bounces) path.throughput = {};
}

}  // namespace raywright
