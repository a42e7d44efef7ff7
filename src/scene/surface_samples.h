// A quick look at what a model's surface is like, with no BVH.
#pragma once

#include "scene/scene.h"

namespace raywright {

struct SurfaceSample {
  /// Of the surface that it stands for.
  double area;
  /// Out of the side that its face is wound to. Zero for a shape that is no mesh.
  Vec3d normal;
  Color albedo;
  /// Whether that is what it scatters, as it is not for metal, glass or a lamp.
  bool is_matte;
  bool is_clear;
  /// On a mesh: where it is, and how many faces it stands for.
  Vec3d position{};
  double faces = 0;
};

/// About that many, in the space of the node's parent. They take a short time however large the model is.
std::vector<SurfaceSample> sample_surface(const Node& node, size_t count);

}  // namespace raywright
