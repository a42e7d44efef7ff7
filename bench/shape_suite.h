// Spheres, curves and instances, beside Embree.
#pragma once

#include "kernel/bvh/cpu/traversal.h"
#include "scenes.h"

namespace raywright::bench {

/// A million, of various sizes, scattered through a ball.
ShapeScene cloud_of_spheres();

/// 100,000 bent, tapering hairs.
ShapeScene ball_of_fur();

/// 10,000 instances, each turned at random, scattered through a ball.
ShapeScene crowd_of(TriangleScene mesh);

/// Returns the suite's report, in Markdown.
std::string run_shape_suite(const std::vector<ShapeScene>& scenes, const Traversal& traversal, int runs);

}  // namespace raywright::bench
