#include "render/decoupled/strays.h"

namespace raywright {

void light_strays(Scout& scout, std::span<const Cell> cells, std::span<const Ray> rays,
                  std::span<const Spot> spots, std::span<LightField::Reading> readings, uint32_t seed) {
  // For a whole cell's worth of strays, and at most for the tile, which bounds the cost of a mesh of fine
  // wires.
  constexpr float kPathsPerCell = 128, kMostPaths = 4096;
  // The light field's guess counts as this many paths.
  constexpr float kWorthOfGuess = 4;

  // Each cell's strays on the subject share their paths, and so do those on a catcher.
  struct Group {
    const Cell* cell;
    size_t first, count;
    size_t paths = 0;
  };
  std::vector<Group> groups;
  std::vector<size_t> strays;
  float area = 0;
  for (const Cell& cell : cells) {
    for (const Sample::Seen seen : {Sample::Seen::kSubject, Sample::Seen::kShadowCatcher}) {
      const size_t first = strays.size();
      for (size_t i = cell.first; i < cell.first + cell.count; ++i) {
        if (readings[i].stray && spots[i].is(seen)) strays.push_back(i);
      }
      if (strays.size() > first) groups.push_back({&cell, first, strays.size() - first});
      area += static_cast<float>(strays.size() - first) / static_cast<float>(cell.count);
    }
  }
  if (groups.empty()) return;

  const float pdf = std::min(kPathsPerCell, kMostPaths / area);
  const auto stray_for = [&](const Group& group, size_t path) {
    return strays[group.first + path * group.count / group.paths];
  };
  std::vector<Ray> starts;
  std::vector<Sampler> samplers;
  for (Group& group : groups) {
    group.paths = static_cast<size_t>(
        std::ceil(pdf * static_cast<float>(group.count) / static_cast<float>(group.cell->count)));
    for (uint32_t path = 0; path < group.paths; ++path) {
      starts.push_back(rays[stray_for(group, path)]);
      samplers.emplace_back(hash(group.cell->pixel.x, group.cell->pixel.y), path, seed);
    }
  }

  const Sample* sample = scout.follow({starts, samplers}).data();
  for (const Group& group : groups) {
    LightSum sum;
    Color tints;
    for (size_t path = 0; path < group.paths; ++path) {
      sum.add(*sample++);
      tints += spots[stray_for(group, path)].tint;
    }
    for (const size_t i : std::span(strays).subspan(group.first, group.count)) {
      readings[i].light = spots[i].is(Sample::Seen::kSubject) ? mix(readings[i].light, sum.light / tints,
                                                                    sum.count / (sum.count + kWorthOfGuess))
                                                              : sum.share_left();
    }
  }
}

}  // namespace raywright
