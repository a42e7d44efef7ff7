// Nodes for shapes given by their usual measures. Radii are positive, and nothing has zero length.
#pragma once

#include "scene/scene.h"

namespace raywright {

Node sphere_node(Vec3d center, double radius);
Node box_node(const Bounds3d& box);
Node disk_node(Vec3d center, Vec3d normal, double radius, double inner_radius = 0);
/// Its front faces cross(u, v).
Node quad_node(Vec3d corner, Vec3d u, Vec3d v);
/// One of the radii may be 0.
Node cone_node(Vec3d from, Vec3d to, double from_radius, double to_radius, bool caps = true);
Node torus_node(double major, double minor);

/// For a uniform B-spline with that many points, or a chain of Bézier curves.
std::vector<double> even_knots(size_t points, size_t degree, bool is_bezier);
/// Even too, but for a spline that starts and ends at its points.
std::vector<double> clamped_knots(size_t points, size_t degree);

NodePtr group_of(std::vector<NodePtr> children, const Transform& transform = {});

/// Takes y to `axis` and keeps lengths across it times `radius`. If `axis` points along y, x and z stay put.
Transform along_axis(Vec3d origin, Vec3d axis, double radius);

}  // namespace raywright
