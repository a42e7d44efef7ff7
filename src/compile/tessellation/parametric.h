// Meshes that follow a shape's own parameters, in quads. Their vertices lie on the shape, and no point of
// them is farther from it than `error`.
#pragma once

#include "compile/subdivision/fineness.h"
#include "scene/shapes.h"

namespace raywright {

Mesh parametric_mesh(Sphere sphere, double error);
Mesh parametric_mesh(Box box, double error);
Mesh parametric_mesh(Disk disk, double error);
Mesh parametric_mesh(Quad quad, double error);
Mesh parametric_mesh(Cone cone, double error);
Mesh parametric_mesh(Torus torus, double error);
Mesh parametric_mesh(Sector sector, double error);

/// For a sphere so vast that it serves as the ground or the sky: fine only where it is near the eye.
Mesh graded_sphere_mesh(const Transform& to_world, const Viewpoint& viewpoint, double pixels);

}  // namespace raywright
