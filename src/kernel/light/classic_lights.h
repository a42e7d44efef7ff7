// A world's light as the classic methods can use it: points, directions and ambient light.
#pragma once

#include <optional>

#include "kernel/classic_terms.h"
#include "kernel/world.h"

namespace raywright {

struct ClassicLights {
  struct Light {
    /// Towards it, of unit length.
    Vec3f direction;
    Color irradiance;
    /// Where a shadow ray ends; nowhere, for a sun.
    std::optional<Vec3f> target;
    bool casts_shadows;
    bool stands_in;
    size_t number;
  };

  std::span<const Light> suns{};
  /// The scene's own come first, and then those that stand in for glowing shapes.
  std::span<const PointEmitter> points{};
  size_t own_points = 0;
  /// They turn with an environment map, or its light would waver through a turntable.
  Frame<float> sky_axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  /// On surfaces that face -x, +x, -y and so on of those.
  std::array<Color, 6> ambient{};

  size_t count() const { return suns.size() + points.size(); }

  template <typename Use>
  RW_KERNEL void for_each_light(Vec3f point, const Use& use) const {
    for (const Light& sun : suns) use(sun);
    for (size_t i = 0; i < points.size(); ++i) {
      const auto [light, target, number] = points[i].shine_on(point);
      if (light.radiance != Color{})
        use(Light{light.direction, light.radiance, target, true, i >= own_points, suns.size() + i});
    }
  }

  RW_KERNEL Color ambient_towards(Vec3f normal) const {
    normal = sky_axes.to_local(normal);
    const auto along = [&](int axis) {
      return ambient[2 * axis + static_cast<int>(normal[axis] > 0)] * square(normal[axis]);
    };
    return along(0) + along(1) + along(2);
  }

  /// A surface's glow, and what it reflects of the ambient light.
  RW_KERNEL Color ambient_shade(const Vertex& vertex, const ClassicTerms& terms) const {
    Color shade = terms.diffuse * ambient_towards(vertex.frame.z);
    if (terms.diffuse_transmission != Color{})
      shade += terms.diffuse_transmission * ambient_towards(-vertex.frame.z);
    return shade + terms.emission;
  }

  /// For the methods that cast no further rays: mirrors and glass show the ambient light, and are partly
  /// matte.
  RW_KERNEL Color shade_alone(const Vertex& vertex) const {
    constexpr float kMatteShare = 0.45F;
    ClassicTerms terms = classic_terms(vertex);
    const Color traced = terms.mirror + terms.clear;
    terms.diffuse += traced * kMatteShare;
    Color shade = ambient_shade(vertex, terms);
    if (traced != Color{})
      shade += traced * ambient_towards(vertex.frame.to_world(mirrored(vertex.out))) * (1 - kMatteShare);
    for_each_light(vertex.surface.position, [&](const Light& light) {
      shade += light.irradiance * terms.reflected(vertex.out, vertex.frame.to_local(light.direction));
    });
    return shade;
  }
};

}  // namespace raywright
