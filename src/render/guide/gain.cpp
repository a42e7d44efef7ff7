#include "render/guide/gain.h"

namespace raywright {

std::vector<PathYield> yields_of(const PathLog& log) {
  std::vector<PathYield> yields;
  std::vector<uint32_t> paths(log.vertices.size(), kNone);
  for (size_t i = 0; i < paths.size(); ++i) {
    const LoggedVertex& vertex = log.vertices[i];
    if (vertex.parent == kNone) continue;
    const bool is_first = paths[vertex.parent] == kNone;
    paths[i] = is_first ? static_cast<uint32_t>(yields.size()) : paths[vertex.parent];
    if (is_first) yields.push_back({vertex.coarse_slot});
    const float sampled = log.light(i, PathLog::kFromSky) + log.light(i, PathLog::kFromEmitter),
                found = log.found(i), bounced = is_first ? 0 : sampled;
    PathYield& own = yields[paths[i]];
    own.light += sampled + found;
    own.guided += bounced + found;
    own.rescaled += bounced * vertex.arriving_scale + found * vertex.leaving_scale;
  }
  return yields;
}

double gain_of_directions(std::span<const std::vector<PathYield>> batches) {
  // Errors hardly show in the dark, and a few fireflies must not decide.
  constexpr float kDark = 0.1F, kMostTimes = 10;
  std::vector<float> lights(GuideGrid::kSlots), counts = lights;
  for (const std::vector<PathYield>& batch : batches) {
    for (const PathYield& own : batch) {
      lights[own.slot] += own.light;
      counts[own.slot] += 1;
    }
  }
  double guided = 0, unguided = 0;
  for (const std::vector<PathYield>& batch : batches) {
    for (const PathYield& own : batch) {
      const float relative = own.guided / std::hypot(lights[own.slot] / counts[own.slot], kDark);
      if (!(relative > 0)) continue;
      const double moment = square(std::min(relative, kMostTimes));
      guided += moment;
      unguided += moment * own.rescaled / own.guided;
    }
  }
  return guided > 0 ? unguided / guided : 1;
}

}  // namespace raywright
