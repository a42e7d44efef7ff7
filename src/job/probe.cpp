#include "job/probe.h"

#include "base/parallel.h"

namespace raywright {
namespace {

/// A power of two, so that scaling by it is exact, which brings any direction within the range of floats.
double scale_of(Vec3d direction) {
  return std::ldexp(1.0, -std::ilogb(max_component(abs(direction))));
}

}  // namespace

std::vector<std::optional<ProbeHit>> probe(TraceContext& tracing, std::span<const ProbeRay> rays) {
  std::vector<std::optional<ProbeHit>> answers(rays.size());
  parallel_chunks(rays.size(), kProbeBatch, [&](size_t begin, size_t end) {
    std::vector<Ray> batch;
    for (const auto& [origin, direction] : rays.subspan(begin, end - begin)) {
      batch.push_back(
          {to_float(origin - tracing.world.origin), kInfinity, to_float(direction * scale_of(direction))});
    }
    Tracer tracer(tracing);
    const std::span<const Hit> hits = tracer.nearest(batch);
    for (size_t i = 0; i < batch.size(); ++i) {
      if (!hits[i].found()) continue;
      const SurfacePoint surface = tracer.surface(batch[i], hits[i]);
      // The ray may start between a facet and its surface.
      const double t = std::max(double{hits[i].t} + surface.exact_shift, 0.0);
      answers[begin + i] = {t * scale_of(rays[begin + i].direction),
                            to_double(surface.is_exact != 0 ? surface.shading_normal : surface.normal)};
    }
  });
  return answers;
}

}  // namespace raywright
