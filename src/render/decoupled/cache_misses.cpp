#include "render/decoupled/cache_misses.h"

namespace raywright {

void trace_cache_misses(CameraTracer& tracer, std::span<const Cell> cells, std::span<const Ray> rays,
                        std::span<const VisibilitySample> samples, std::span<ShadingCache::Lookup> lookups,
                        uint32_t seed) {
  // For a whole cell's worth of misses, and at most for the tile, which bounds the cost of a mesh of fine
  // wires.
  constexpr float kPathsPerCell = 128, kMostPaths = 4096;
  // The shading cache's guess counts as this many paths.
  constexpr float kWorthOfGuess = 4;

  // Each cell's misses on the subject share their paths, and so do those on a catcher.
  struct Group {
    const Cell* cell;
    size_t first, count;
    size_t paths = 0;
  };
  std::vector<Group> groups;
  std::vector<size_t> misses;
  float area = 0;
  for (const Cell& cell : cells) {
    for (const Sample::Seen seen : {Sample::Seen::kSubject, Sample::Seen::kShadowCatcher}) {
      const size_t first = misses.size();
      for (size_t i = cell.first; i < cell.first + cell.count; ++i) {
        if (lookups[i].is_miss && samples[i].is(seen)) misses.push_back(i);
      }
      if (misses.size() > first) groups.push_back({&cell, first, misses.size() - first});
      area += static_cast<float>(misses.size() - first) / static_cast<float>(cell.count);
    }
  }
  if (groups.empty()) return;

  const float density = std::min(kPathsPerCell, kMostPaths / area);
  const auto miss_for = [&](const Group& group, size_t path) {
    return misses[group.first + path * group.count / group.paths];
  };
  std::vector<Ray> starts;
  std::vector<Sampler> samplers;
  for (Group& group : groups) {
    group.paths = static_cast<size_t>(
        std::ceil(density * static_cast<float>(group.count) / static_cast<float>(group.cell->count)));
    for (uint32_t path = 0; path < group.paths; ++path) {
      starts.push_back(rays[miss_for(group, path)]);
      samplers.emplace_back(hash(group.cell->pixel.x, group.cell->pixel.y), path, seed);
    }
  }

  const Sample* sample = tracer.follow({starts, samplers}).data();
  for (const Group& group : groups) {
    LightSum sum;
    Color baselines;
    for (size_t path = 0; path < group.paths; ++path) {
      sum.add(*sample++);
      baselines += samples[miss_for(group, path)].baseline;
    }
    for (const size_t i : std::span(misses).subspan(group.first, group.count)) {
      lookups[i].light = samples[i].is(Sample::Seen::kSubject) ? mix(lookups[i].light, sum.light / baselines,
                                                                     sum.count / (sum.count + kWorthOfGuess))
                                                               : sum.share_left();
    }
  }
}

}  // namespace raywright
