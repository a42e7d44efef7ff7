#include "render/aiming.h"

#include "render/lanes/lanes.h"

namespace raywright {

void Aiming::aim(std::vector<Ray>& rays, std::vector<Sampler>& samplers) const {
  rays.resize(pixels.size() * round.count);
  samplers.resize(rays.size());
  if (const LaneSet* lanes = best_lane_set()) return lanes->aim(*this, rays, samplers);
  for (size_t i = 0; i < rays.size(); ++i) {
    const Pixel pixel = pixels[i / round.count];
    rays[i] = ray(pixel.x, pixel.y, round.first + i % round.count, samplers[i]);
  }
}

}  // namespace raywright
