// Parallel light from far away, or from a small disk in the sky.
#pragma once

#include <span>

#include "kernel/lights/incoming.h"
#include "math/warp.h"

namespace raywright {

struct SunLight {
  /// z points at the sun.
  Frame<float> axes;
  Color irradiance;
  /// One less the cosine of the disk's radius; 0 if it is a point.
  float depth;

  RW_KERNEL IncomingLight towards(Vec3f direction, float chance) const {
    if (depth == 0) return {direction, irradiance / chance, kInfinity};
    return {direction, irradiance / (kPi * depth * (2 - depth)), chance / (2 * kPi * depth)};
  }
};

struct Suns {
  std::span<const SunLight> lights{};
  std::span<const TableCell> table{};

  RW_KERNEL IncomingLight sample(Vec2f u) const {
    const uint32_t index = sample_table(table, u.x);
    const SunLight& sun = lights[index];
    return sun.towards(sun.axes.to_world(sample_cap(u, sun.depth)), chance_of(table, index));
  }

  /// What a ray in this direction sees of them, weighed against sampling them if it was drawn with `density`.
  /// Those that are sampled as densely as `densest` are left out.
  RW_KERNEL Color along(Vec3f direction, float density, float densest = kInfinity) const {
    Color sum;
    for (uint32_t i = 0; i < lights.size(); ++i) {
      // The chord stays accurate where the cosine would round to 1.
      const Vec3f chord = direction - lights[i].axes.z;
      if (dot(chord, chord) >= 2 * lights[i].depth) continue;
      const IncomingLight seen = lights[i].towards(direction, chance_of(table, i));
      if (seen.density < densest) sum += seen.radiance * mis_weight(density, seen.density);
    }
    return sum;
  }
};

}  // namespace raywright
