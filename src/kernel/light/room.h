// A photographer's room, infinitely large: even walls, and soft boxes that are sampled exactly.
#pragma once

#include <span>

#include "kernel/light/light_sample.h"

namespace raywright {

/// A rectangle on the plane one unit from the origin. Its places run from -1 to 1 each way.
struct RoomPanel {
  /// z points at its middle.
  Frame<float> axes;
  Vec2f half_size;
  Color radiance;
  float chance;

  /// Brightest in the middle, and soft at the edges, like the real thing. It averages 1.
  template <typename F>
  RW_KERNEL static F profile(F place) {
    return 1.25F * (1 - square(square(place)));
  }
};

struct RoomLight {
  Color floor{}, horizon{}, ceiling{};
  /// No two overlap.
  std::span<const RoomPanel> panels{};

  template <typename F = float>
  RW_KERNEL LightSampleOf<F> along(Vec3<F> direction) const {
    LightSampleOf<F> light{direction, {}, 0};
    for (const RoomPanel& panel : panels) {
      const Vec3<F> local = spread<F>(panel.axes).to_local(direction);
      const auto inside =
          max(abs(local.x) - panel.half_size.x * local.z, abs(local.y) - panel.half_size.y * local.z) < 0;
      if (!any(inside)) continue;
      const F distance = 1 / local.z;
      const Vec2<F> place{local.x * distance * (1 / panel.half_size.x),
                          local.y * distance * (1 / panel.half_size.y)};
      light = pick(inside, through(panel, place, direction, distance), light);
    }
    light.radiance += walls(direction);
    return light;
  }

  template <typename F = float>
  RW_KERNEL LightSampleOf<F> sample(Vec2<F> u) const {
    LightSampleOf<F> light{};
    float below = 0;
    for (const RoomPanel& panel : panels) {
      const auto chosen = u.x >= below && u.x < (&panel == &panels.back() ? 1 : below + panel.chance);
      if (any(chosen)) {
        const Vec2<F> place{min((u.x - below) * (2 / panel.chance) - 1, F(1)), 2 * u.y - 1};
        const Vec3<F> towards =
            spread<F>(panel.axes).to_world({place.x * panel.half_size.x, place.y * panel.half_size.y, 1});
        const F distance = length(towards);
        light = pick(chosen, through(panel, place, towards * (1 / distance), distance), light);
      }
      below += panel.chance;
    }
    light.radiance += walls(light.direction);
    return light;
  }

 private:
  template <typename F>
  RW_KERNEL Vec3<F> walls(Vec3<F> direction) const {
    return pick(direction.y < 0, spread<F>(floor), mix(spread<F>(horizon), spread<F>(ceiling), direction.y));
  }

  /// The panel's own light.
  template <typename F>
  RW_KERNEL static LightSampleOf<F> through(const RoomPanel& panel, Vec2<F> place, Vec3<F> direction,
                                            F distance) {
    return {direction,
            spread<F>(panel.radiance) * (RoomPanel::profile(place.x) * RoomPanel::profile(place.y)),
            panel.chance / (4 * panel.half_size.x * panel.half_size.y) * distance * square(distance)};
  }
};

}  // namespace raywright
