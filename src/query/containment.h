// Which points lie inside a scene's solids.
#pragma once

#include "query/ray_caster.h"

namespace raywright {

/// Solids may touch and overlap. A mesh with holes holds the points from which it is seen from within in most
/// directions, and any other open shape holds nothing.
class Containment {
 public:
  /// The caster must outlive it.
  explicit Containment(const RayCaster& caster);

  /// On the calling thread, as RayCaster::cast. Any number may call it at once.
  void find(std::span<const Vec3d> points, std::span<bool> inside) const;

 private:
  bool contains(Vec3d point) const;

  const RayCaster& caster_;
  /// All solids as one, which tells coincident faces apart as the caster's rays cannot.
  CompiledWorld union_;
  bool has_holes_ = false;
};

}  // namespace raywright
