// A world's light as the classic methods can use it: points, directions and ambient light.
#pragma once

#include <optional>
#include <vector>

#include "kernel/materials/classic.h"
#include "kernel/world.h"

namespace raywright {

class ClassicLighting {
 public:
  /// With `stand_ins`, each glowing shape also acts as a point light of equal power, each soft box as a sun,
  /// and the rest of the environment as ambient light.
  ClassicLighting(const World& world, Color ambient, bool stand_ins);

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

  size_t count() const { return suns_.size() + points_.size(); }

  template <typename Use>
  void for_each_light(Vec3f point, const Use& use) const {
    for (const Light& sun : suns_) use(sun);
    for (size_t i = 0; i < points_.size(); ++i) {
      const auto [light, target] = points_[i].shine_on(point);
      if (light.radiance != Color{})
        use(Light{light.direction, light.radiance, target, true, i >= own_points_, suns_.size() + i});
    }
  }

  /// A surface's glow, and what it reflects of the ambient light.
  Color ambient_shade(const Vertex& vertex, const ClassicTerms& terms) const;

  /// For the methods that cast no further rays: mirrors and glass show the ambient light, and are partly
  /// matte.
  Color shade_alone(const Vertex& vertex) const;

 private:
  void add_stand_ins_for_lamps();
  Color ambient_towards(Vec3f normal) const;

  const World& world_;
  std::vector<Light> suns_;
  /// The scene's own come first.
  std::vector<PointLamp> points_;
  size_t own_points_;
  /// They turn with a panorama, or its light would waver through a turntable.
  Frame<float> sky_axes_{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  /// On surfaces that face -x, +x, -y and so on of those.
  std::array<Color, 6> ambient_;
};

}  // namespace raywright
