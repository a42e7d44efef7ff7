// The shapes of pbrt's and Mitsuba's files, in our terms.
#pragma once

#include "scene/scene.h"

namespace raywright::interchange {

/// Their quadrics go round z from +x, and ours round y from -z.
inline constexpr Transform kAroundZ{{0, -1, 0}, {0, 0, 1}, {-1, 0, 0}};

/// Makes it verbatim, with the side that its normals point to for the front; or if `is_reversed`, the other.
/// Without normals it is flat, and its winding tells the front.
void settle_sides(Mesh& mesh, bool is_reversed);

/// At each position, the mean of its faces' by their angles there (Thürmer and Wüthrich 1998).
void add_vertex_normals(Mesh& mesh);

/// Its faces are the corners of bilinear patches, row by row. They become triangles that lie within a
/// thousandth of a patch's size of it, if a few million will do.
Mesh tessellated_patches(const Mesh& patches);

/// Divides its triangles until `to_world` leaves no edge longer than that, and moves each vertex along its
/// normal.
Mesh displaced(Mesh mesh, const Textured<float>& height, double edge_length, const Transform& to_world);

/// A uniform B-spline, or a chain of Bézier curves.
std::shared_ptr<Curve> curve_through(std::vector<Curve::Control> controls, int degree, bool is_bezier);

/// Of a shape that stands still, in the space of the node's parent.
double area_of(const Node& node);

}  // namespace raywright::interchange
