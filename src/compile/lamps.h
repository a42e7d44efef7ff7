// The lights of a world.
#pragma once

#include <vector>

#include "compile/storage.h"
#include "kernel/shapes/shape.h"
#include "kernel/world.h"
#include "scene/light.h"

namespace raywright {

class LampList {
 public:
  /// These return the lamp's number, or kNone if it gives no light.
  uint32_t add(TriangleLamp lamp, const WorldMaterial& material);
  /// `box` is around the shape in its own space.
  uint32_t add_shape(uint32_t number, const PlacedShape& shape, const Bounds3d& box,
                     const WorldMaterial& material);

  /// `to_world` moves them to the world's origin.
  void add(std::span<const Light> lights, const Transform& to_world);

  /// Builds the tree, and hands everything to `world`.
  void finish(World& world, Storage& storage);

  /// A lamp, as the tree's builder sees it.
  struct Bound {
    Bounds3f box;
    Vec3f axis;
    /// In radians, as in LampCluster.
    float spread, reach;
    float intensity;
    uint32_t lamp = 0;
  };

 private:
  uint32_t add(const Lamp& lamp, Bound bound);

  std::vector<Lamp> lamps_;
  std::vector<Bound> bounds_;
  std::vector<SunLight> suns_;
};

}  // namespace raywright
