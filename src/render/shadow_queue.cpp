#include "render/shadow_queue.h"

#include <utility>

namespace raywright {

ShadowQueue::ShadowQueue(TraceContext& tracing, Receiver receiver, bool coherent)
    : tracer_(tracing), receiver_(std::move(receiver)), coherent_(coherent), see_through_(tracing.world) {}

void ShadowQueue::flush() {
  const std::span<const Ray> rays(rays_.data(), std::exchange(count_, 0));
  const std::span<const Hit> hits = coherent_ ? tracer_.any_coherent(rays) : tracer_.any(rays);
  std::vector<Ray> doubtful;
  std::vector<uint32_t> numbers;
  for (uint32_t i = 0; i < rays.size(); ++i) {
    if (see_through_.may_pass(lights_[i]) && hits[i].found() && !stops(lights_[i], hits[i])) {
      doubtful.push_back(rays_[i]);
      numbers.push_back(i);
    } else {
      lights_[i].color = lights_[i].color * static_cast<float>(!hits[i].found());
      if (lights_[i].medium != nullptr && !hits[i].found())
        lights_[i].color = with_transmittance(lights_[i], rays_[i]);
    }
  }
  follow(std::move(doubtful), std::move(numbers));
  receiver_(std::span(lights_).first(rays.size()));
}

bool ShadowQueue::stops(const ShadowLight& light, const Hit& hit) const {
  const WorldMaterial* material = tracer_.material(hit);
  return material != nullptr && !SeeThrough(*material).may_pass(light);
}

void ShadowQueue::follow(std::vector<Ray> rays, std::vector<uint32_t> numbers) {
  for (int surfaces = 0; surfaces < SeeThrough::kMostSurfaces && !rays.empty(); ++surfaces) {
    const std::span<const Hit> hits = tracer_.nearest(rays);
    size_t kept = 0;
    for (size_t i = 0; i < rays.size(); ++i) {
      Ray ray = rays[i];
      ShadowLight& light = lights_[numbers[i]];
      if (!hits[i].found()) {
        light.color = with_transmittance(light, ray);
      } else if (stops(light, hits[i])) {
        light.color = {};
      } else if (pass_through(tracer_.world(), tracer_.surface(ray, hits[i]), hits[i].t, rays_[numbers[i]],
                              ray, light)) {
        rays[kept] = ray;
        numbers[kept++] = numbers[i];
      }
    }
    rays.resize(kept);
    numbers.resize(kept);
  }
  for (const uint32_t number : numbers) lights_[number].color = {};
}

}  // namespace raywright
