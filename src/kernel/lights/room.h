// A photographer's room, infinitely large: even walls, and soft boxes that are sampled exactly.
#pragma once

#include <span>

#include "kernel/lights/incoming.h"
#include "math/warp.h"

namespace raywright {

/// A rectangle on the plane one unit from the origin. Its places run from -1 to 1 each way.
struct RoomPanel {
  /// z points at its middle.
  Frame<float> axes;
  Vec2f half_size;
  Color radiance;
  float chance;

  /// Brightest in the middle, and soft at the edges, like the real thing. It averages 1.
  RW_KERNEL static float profile(float place) { return 1.25F * (1 - square(square(place))); }
};

struct RoomLight {
  Color floor{}, horizon{}, ceiling{};
  /// No two overlap.
  std::span<const RoomPanel> panels{};

  RW_KERNEL IncomingLight along(Vec3f direction) const {
    for (const RoomPanel& panel : panels) {
      const Vec3f local = panel.axes.to_local(direction);
      const float outside = std::max(std::abs(local.x) - panel.half_size.x * local.z,
                                     std::abs(local.y) - panel.half_size.y * local.z);
      if (outside >= 0) continue;
      const float distance = 1 / local.z;
      return through(panel, {local.x * distance / panel.half_size.x, local.y * distance / panel.half_size.y},
                     direction, distance);
    }
    return {direction, walls(direction), 0};
  }

  RW_KERNEL IncomingLight sample(Vec2f u) const {
    size_t index = 0;
    float below = 0;
    for (size_t i = 0; i + 1 < panels.size(); ++i) {
      const bool beyond = index == i && u.x >= below + panels[i].chance;
      below += beyond ? panels[i].chance : 0;
      index += static_cast<size_t>(beyond);
    }
    const RoomPanel& panel = panels[index];
    const Vec2f place{std::min(2 * (u.x - below) / panel.chance - 1, 1.0F), 2 * u.y - 1};
    const Vec3f towards = panel.axes.to_world({place.x * panel.half_size.x, place.y * panel.half_size.y, 1});
    const float distance = length(towards);
    return through(panel, place, towards * (1 / distance), distance);
  }

 private:
  RW_KERNEL Color walls(Vec3f direction) const {
    return direction.y < 0 ? floor : mix(horizon, ceiling, direction.y);
  }

  RW_KERNEL IncomingLight through(const RoomPanel& panel, Vec2f place, Vec3f direction,
                                  float distance) const {
    return {direction,
            walls(direction) + panel.radiance * (RoomPanel::profile(place.x) * RoomPanel::profile(place.y)),
            panel.chance / (4 * panel.half_size.x * panel.half_size.y) * distance * square(distance)};
  }
};

}  // namespace raywright
