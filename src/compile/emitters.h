// The lights of a world.
#pragma once

#include <vector>

#include "compile/storage.h"
#include "kernel/shapes/shape.h"
#include "kernel/world.h"
#include "scene/light.h"

namespace raywright {

class EmitterList {
 public:
  /// An emitter, as the tree's builder sees it.
  struct Bound {
    Bounds3f box;
    Vec3f axis;
    /// In radians, as in EmitterCluster.
    float spread, reach;
    float intensity;
    uint32_t emitter = 0;
  };

  struct Tree {
    /// kNone if it has no emitters.
    uint32_t root = kNone;
    Bound bound{};
  };

  /// These return the emitter's number, or kNone if it gives no light.
  uint32_t add(TriangleEmitter emitter, const WorldMaterial& material);
  /// `box` is around the shape in its own space.
  uint32_t add_shape(uint32_t number, const PlacedShape& shape, const Bounds3d& box,
                     const WorldMaterial& material);
  /// `tree` is of another list, in the instance's own space.
  uint32_t add_instance(uint32_t number, const Transform& to_world, const Motion& motion, const Tree& tree);

  /// `to_world` moves them to the world's origin.
  void add(std::span<const Light> lights, const Transform& to_world);

  /// Over the emitters that were added since the last.
  Tree build_tree();
  /// Hands over the emitters and their trees.
  LightBvh take_trees(Storage& storage);

  /// Builds one tree, and hands everything to `world`.
  void finish(World& world, Storage& storage);

 private:
  uint32_t add(const Emitter& emitter, Bound bound);

  std::vector<Emitter> emitters_;
  /// Of those that are in no tree yet.
  std::vector<Bound> bounds_;
  std::vector<EmitterNode> nodes_;
  std::vector<uint32_t> leaves_;
  std::vector<SunLight> suns_;
};

}  // namespace raywright
