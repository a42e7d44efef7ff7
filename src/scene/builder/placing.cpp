#include "scene/builder/placing.h"

#include <tuple>

namespace raywright {
namespace {

/// Three rows of four numbers, and perhaps the fourth that every affine transform has.
Transform read_matrix(const Value& matrix) {
  const size_t count = matrix.size();
  if (count != 3 && count != 4) matrix.fail_expecting("3 or 4 rows of 4 numbers");
  Transform transform;
  int axis = 0;
  matrix.each([&](const Value& item) {
    std::array<double, 4> row{};
    item.read(row);
    if (axis == 3) {
      if (row != std::array<double, 4>{0, 0, 0, 1}) item.fail("must be {0, 0, 0, 1}");
      return;
    }
    std::tie(transform.x[axis], transform.y[axis], transform.z[axis], transform.origin[axis]) =
        std::tuple_cat(row);
    ++axis;
  });
  if (transform.determinant() == 0) matrix.fail("flattens space: its determinant is zero");
  return transform;
}

}  // namespace

void GroupContents::add(const SceneItem& item) {
  size.add(item.size);
  if (item.node) nodes.push_back(item.node);
  if (item.lights) lights.push_back(item.lights);
}

void Placing::declare(Schema& schema) {
  schema.begin_section("Placement");
  matrix = schema.value(
      {"matrix", "Any affine transform: three rows of four numbers, and perhaps {0, 0, 0, 1}"}, "number[][]");
  schema.triple({"scale", "Negative mirrors, and zero is an error"}, scale, kAnyNumber);
  schema.vector({"rotate", "About x, then y, then z"}, rotate);
  schema.vector({"translate"}, translate);
  schema.vector({"move", "Added to `translate` while the shutter is open, which [blurs](#motion-blur) it"},
                move);
  schema.vector({"turn", "Added to `rotate` meanwhile"}, turn);
  schema.object({"material", "Inherited by whatever inside has none of its own"}, material);
  schema.object(
      {"interior", "The medium inside. With no `material` beside it, the surface itself is not seen"},
      interior);
  schema.object({"exterior",
                 "The medium that rays come out into, and whose index is outside, in place of air or the "
                 "solid around it"},
                exterior);
  schema.text({"name", "A label"}, name);
}

void Placing::check_media(const Call& call, const Unplaced& unplaced) const {
  const Value given = call[interior ? "interior" : "exterior"];
  if (!material && !interior) given.fail("needs a 'material' or an 'interior' beside it");
  if (unplaced.contents.size.has_material && !unplaced.node.replaces_materials)
    given.fail("would not reach what has a 'material' of its own; give the two side by side");
  if (!interior) return;
  const Node whole{.shape = unplaced.node.shape, .children = unplaced.contents.nodes};
  if (const auto fault = call.builder.why_not_solid(std::make_shared<Node>(whole)))
    given.fail("needs a closed solid, but " + *fault);
}

Transform Placing::transform_at(const Transform& first, double time) const {
  Transform transform = first;
  if (scale != Vec3d::all(1)) transform = Transform::scaling(scale) * transform;
  if (const Vec3d angles = rotate + turn * time; angles != Vec3d{})
    transform = Transform::euler_rotation(angles) * transform;
  transform.origin += translate + move * time;
  return transform;
}

SceneItem Placing::place(const Call& call, Unplaced unplaced) const {
  if (interior || exterior) check_media(call, unplaced);
  auto [node, contents] = std::move(unplaced);
  const Transform first = matrix ? read_matrix(matrix) : Transform{};
  if (min_component(abs(scale)) == 0) call["scale"].fail("must not be zero on any axis");
  const Transform transform = transform_at(first, 0), own = node.transform;
  node.transform = transform * own;
  if (move != Vec3d{} || turn != Vec3d{}) {
    constexpr double kDegreesPerStep = 5, kMostDegrees = 3600;
    const double degrees = dot(abs(turn), Vec3d::all(1));
    if (degrees > kMostDegrees) call["turn"].fail("is more than the limit of ten turns");
    const int steps = 1 + static_cast<int>(degrees / kDegreesPerStep);
    Trajectory trajectory;
    for (int i = 0; i <= steps; ++i) trajectory.keys.push_back(transform_at(first, 1.0 * i / steps) * own);
    const size_t bytes = bytes_of(trajectory.keys);
    node.trajectory = call.builder.hold(std::move(trajectory), bytes);
  }

  if (material) node.material = material;
  if (interior || exterior) {
    // Grids are given in the coordinates that the shape is.
    node.material = call.builder.hold(with_media(material.get(), transformed(interior, own.inverse()),
                                                 transformed(exterior, own.inverse())));
  }
  node.replaces_materials = node.replaces_materials && node.material;
  node.name = name;
  node.children = std::move(contents.nodes);

  SceneItem item{.size = contents.size.enclosed(node)};
  if (const size_t bytes = bytes_of(contents.lights))
    item.lights =
        call.builder.hold(LightGroup{.transform = transform, .children = std::move(contents.lights)}, bytes);
  const size_t bytes = bytes_of(node.children) + node.name.size();
  item.node = call.builder.hold(std::move(node), bytes);
  return item;
}

Vec3d axis_between(const Call& call, Vec3d from, Vec3d to) {
  if (length(to - from) == 0)
    call["to"].fail("is the point that it starts from, so the axis has zero length");
  return to - from;
}

}  // namespace raywright
