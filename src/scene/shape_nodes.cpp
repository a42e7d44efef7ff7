#include "scene/shape_nodes.h"

namespace raywright {

NodePtr group_of(std::vector<NodePtr> children, const Transform& transform) {
  return std::make_shared<Node>(Node{.transform = transform, .children = std::move(children)});
}

std::vector<double> even_knots(size_t points, size_t degree, bool is_bezier) {
  // A Bézier chain has each knot `degree` times, and those at the ends once more.
  std::vector<double> knots(points + degree + 1);
  for (size_t i = 0; i < knots.size(); ++i) {
    const size_t knot = is_bezier ? (std::clamp(i, size_t{1}, points) - 1) / degree : i;
    knots[i] = static_cast<double>(knot);
  }
  return knots;
}

std::vector<double> clamped_knots(size_t points, size_t degree) {
  std::vector<double> knots(points + degree + 1);
  for (size_t i = 0; i < knots.size(); ++i)
    knots[i] = static_cast<double>(std::clamp(i, degree, points) - degree);
  return knots;
}

Transform along_axis(Vec3d origin, Vec3d axis, double radius) {
  // Around z, a frame is the identity; these coordinates put y in z's place.
  const Frame<double> frame = Frame<double>::around(normalize(Vec3d{axis.z, axis.x, axis.y}));
  const auto restored = [&](Vec3d v) { return Vec3d{v.y, v.z, v.x} * radius; };
  return {restored(frame.y), axis, restored(frame.x), origin};
}

Node sphere_node(Vec3d center, double radius) {
  return {.transform = Transform::translation(center) * Transform::scaling(Vec3d::all(radius)),
          .shape = Sphere{}};
}

Node box_node(const Bounds3d& box) {
  return {.transform = Transform::translation(box.center()) * Transform::scaling(box.size() / 2),
          .shape = Box{}};
}

Node disk_node(Vec3d center, Vec3d normal, double radius, double inner_radius) {
  return {.transform = along_axis(center, normalize(normal) * radius, radius),
          .shape = Disk{inner_radius / radius}};
}

Node quad_node(Vec3d corner, Vec3d u, Vec3d v) {
  const Vec3d normal = cross(u, v);
  return {.transform = {u, v, normal / std::sqrt(length(normal)), corner}, .shape = Quad{}};
}

Node cone_node(Vec3d from, Vec3d to, double from_radius, double to_radius, bool caps) {
  if (from_radius < to_radius) return cone_node(to, from, to_radius, from_radius, caps);
  return {.transform = along_axis((from + to) / 2, (to - from) / 2, from_radius),
          .shape = Cone{to_radius / from_radius, caps}};
}

Node torus_node(double major, double minor) {
  return {.transform = Transform::scaling(Vec3d::all(major)), .shape = Torus{minor / major}};
}

}  // namespace raywright
