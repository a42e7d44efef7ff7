// The points of a scene's surfaces that are closest to points which a user gives.
#pragma once

#include "query/ray_caster.h"

namespace raywright {

struct ClosestPoint {
  Vec3d point;
  /// As in a QueryHit.
  Vec3f normal;
  Label label;
};

/// It searches triangles. Where those only stand for a shape, it goes on from there along the shape itself.
class ClosestPoints {
 public:
  /// The caster must outlive it. Throws if that has no surface.
  explicit ClosestPoints(const RayCaster& caster);

  /// On the calling thread, as RayCaster::cast. Any number may call it at once.
  std::vector<ClosestPoint> find(std::span<const Vec3d> points) const;

 private:
  const CompiledWorld& triangles() const { return tessellated_ ? *tessellated_ : caster_.compiled(); }

  const RayCaster& caster_;
  /// Unless the scene is all meshes.
  std::optional<CompiledWorld> tessellated_;
  /// How far each of its meshes may be from a shape that it stands for.
  std::unordered_map<const Mesh*, double> tolerances_;
};

}  // namespace raywright
