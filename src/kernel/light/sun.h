// Parallel light from far away, or from a small disk in the sky.
#pragma once

#include <span>

#include "kernel/light/light_sample.h"
#include "math/warp.h"

namespace raywright {

struct SunLight {
  /// z points at the sun.
  Frame<float> axes;
  Color irradiance;
  /// One less the cosine of the disk's radius; 0 if it is a point.
  float depth;

  template <typename F>
  RW_KERNEL LightSampleOf<F> towards(Vec3<F> direction, float chance) const {
    if (depth == 0) return {direction, spread<F>(irradiance / chance), kInfinity};
    return {direction, spread<F>(irradiance / (kPi * depth * (2 - depth))), chance / (2 * kPi * depth)};
  }
};

struct Suns {
  std::span<const SunLight> lights{};
  std::span<const TableCell> table{};

  template <typename F>
  RW_STAGE LightSampleOf<F> sample(Vec2<F> u) const {
    F chance = 1;
    const auto chosen =
        draw_cell(table.data(), Like<int, F>(0), static_cast<int>(lights.size()), u.x, chance);
    LightSampleOf<F> light{};
    for_each_distinct(MaskOf<F>(true), chosen, [&](int index, MaskOf<F> lanes) {
      const SunLight& sun = lights[index];
      light = pick(
          lanes, sun.towards(spread<F>(sun.axes).to_world(sample_cap(u, sun.depth)), chance_of(table, index)),
          light);
    });
    return light;
  }

  /// What a ray in this direction sees of them, weighed against sampling them if it was drawn with `pdf`.
  /// Those whose own pdf is `highest` or more are left out.
  template <typename F>
  RW_KERNEL Vec3<F> along(Vec3<F> direction, F pdf, std::type_identity_t<F> highest = kInfinity) const {
    Vec3<F> sum;
    for (uint32_t i = 0; i < lights.size(); ++i) {
      // The chord stays accurate where the cosine would round to 1.
      const Vec3<F> chord = direction - spread<F>(lights[i].axes.z);
      const MaskOf<F> is_seen = dot(chord, chord) < 2 * lights[i].depth;
      if (!any(is_seen)) continue;
      const LightSampleOf<F> seen = lights[i].towards(direction, chance_of(table, i));
      sum += pick(is_seen && seen.pdf < highest, seen.radiance * mis_weight(pdf, seen.pdf), Vec3<F>{});
    }
    return sum;
  }
};

}  // namespace raywright
