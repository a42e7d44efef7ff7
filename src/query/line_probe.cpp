#include "query/line_probe.h"

#include "compile/compile.h"
#include "render/tracer.h"

namespace raywright {

LineProbe line_probe_for(const NodePtr& root) {
  struct Compiled {
    CompiledWorld compiled;
    TraceContext tracing{compiled.world};
  };
  constexpr int kMostHits = 512;
  const std::shared_ptr<Compiled> shared(
      new Compiled{compile({.root = root}, {}, {.rays = 1e5, .filters = false})});
  return [shared](std::span<const Vec3d> starts, Vec3d direction) {
    const Vec3d origin = shared->compiled.world.origin;
    std::vector<std::vector<LineHit>> found(starts.size());
    std::vector<Ray> rays;
    std::vector<size_t> lines;
    for (const Vec3d start : starts) {
      lines.push_back(rays.size());
      rays.push_back({.origin = to_float(start - origin), .direction = to_float(direction)});
    }
    Tracer tracer(shared->tracing);
    for (int step = 0; step < kMostHits && !rays.empty(); ++step) {
      const std::span<const Hit> hits = tracer.nearest(rays);
      size_t going = 0;
      for (size_t i = 0; i < hits.size(); ++i) {
        if (!hits[i].found()) continue;
        const SurfacePoint surface = tracer.surface(rays[i], hits[i]);
        found[lines[i]].push_back({surface.material->part_id, origin + to_double(surface.position)});
        rays[going] = surface.ray_through(rays[i].direction);
        lines[going++] = lines[i];
      }
      rays.resize(going);
    }
    return found;
  };
}

}  // namespace raywright
