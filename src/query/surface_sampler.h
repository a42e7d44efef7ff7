// Points all over the outside of shapes, for an Outline.
#pragma once

#include "scene/extent.h"

namespace raywright {

/// An Outline::SurfacePoints. It keeps what the shapes share, such as the BVH of a mesh that many are cut
/// from.
class SurfaceSampler {
 public:
  std::vector<Vec3d> operator()(const Shape& shape, Outline::Sampling sampling);

 private:
  struct Compiled;

  /// Made on first use, so that copies of an unused sampler share nothing.
  std::shared_ptr<Compiled> compiled_;
};

}  // namespace raywright
