#include "raywright/rays.h"

#include "base/parallel.h"
#include "bind/cpp/inside.h"
#include "query/ray_caster.h"

namespace rw {

struct RayCaster::Data : core::RayCaster {
  using core::RayCaster::RayCaster;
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
  const auto cast_batch = [&](size_t begin, size_t end) {
    std::vector<core::QueryRay> batch(end - begin);
    for (size_t i = begin; i < end; ++i)
      (batch[i - begin] = {to_core(rays[i].origin), to_core(rays[i].direction)}).check(i);
    const std::vector<core::QueryHit> found = data_->cast(batch);
    for (size_t i = 0; i < batch.size(); ++i) {
      const core::QueryHit& hit = found[i];
      if (hit.found())
        hits[begin + i] = {hit.t, to_public(batch[i].origin + batch[i].direction * hit.t),
                           to_public(to_double(hit.normal))};
    }
  };
  with_public_errors([&] { core::parallel_chunks(rays.size(), core::kQueryBatch, cast_batch); });
  return hits;
}

}  // namespace rw
