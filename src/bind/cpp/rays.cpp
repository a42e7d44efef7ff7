#include "raywright/rays.h"

#include <fmt/core.h>

#include "base/parallel.h"
#include "bind/cpp/inside.h"
#include "compile/compile.h"
#include "job/probe.h"
#include "scene/brep/refiner.h"

namespace rw {

struct RayCaster::Data {
  explicit Data(const core::Scene& scene)
      : compiled(core::compile(core::brep::refined_for_measuring(scene))), tracing(compiled.world) {}

  core::CompiledWorld compiled;
  core::TraceContext tracing;
};

RayCaster::RayCaster(const Scene& scene)
    : data_(with_public_errors([&] {
        return core::naming_file(scene.data().source->file.string(),
                                 [&] { return std::make_shared<Data>(scene.data().still); });
      })) {}

std::optional<Hit> RayCaster::cast(const Ray& ray) const {
  return cast_all({&ray, 1}).front();
}

std::vector<std::optional<Hit>> RayCaster::cast_all(std::span<const Ray> rays) const {
  std::vector<std::optional<Hit>> hits(rays.size());
  core::parallel_chunks(rays.size(), core::kProbeBatch, [&](size_t begin, size_t end) {
    std::vector<core::ProbeRay> batch;
    batch.reserve(end - begin);
    for (size_t i = begin; i < end; ++i) {
      const core::ProbeRay ray{to_core(rays[i].origin), to_core(rays[i].direction)};
      if (!is_finite(ray.origin) || !is_finite(ray.direction) || ray.direction == core::Vec3d{})
        throw Error(fmt::format("ray {} is not finite, or has no direction", i));
      batch.push_back(ray);
    }
    const auto found = core::probe(data_->tracing, batch);
    for (size_t i = 0; i < batch.size(); ++i) {
      if (!found[i]) continue;
      const auto [t, normal] = *found[i];
      hits[begin + i] = {t, to_public(batch[i].origin + batch[i].direction * t), to_public(normal)};
    }
  });
  return hits;
}

}  // namespace rw
