#include "io/threemf/lattice.h"

#include "scene/model_limits.h"
#include "scene/shape_nodes.h"

namespace raywright::threemf {
namespace {

/// The half of a sphere that lies towards the unit vector.
Node hemisphere_node(Vec3d center, double radius, Vec3d outwards) {
  const Node drum = cone_node(center, center + outwards * (2 * radius), 2 * radius, 2 * radius);
  return {.shape = std::make_shared<const Csg>(
              Csg{Csg::Operation::kIntersection,
                  {std::make_shared<Node>(sphere_node(center, radius)), std::make_shared<Node>(drum)}})};
}

}  // namespace

Node lattice_node(const Lattice& lattice, std::span<const Vec3d> positions,
                  const std::function<MaterialPtr(const Property&)>& material_of) {
  Node group;
  const auto add = [&](Node shape, const Property& property) {
    shape.material = material_of(property);
    group.children.push_back(std::make_shared<Node>(std::move(shape)));
  };
  const auto can_draw = [&](uint32_t vertex) { return is_usable(positions[vertex]); };
  // Of the spheres at one vertex only the largest shows, and of equal ones the last.
  std::vector<Lattice::Ball> joints(positions.size());
  const auto add_joint = [&](uint32_t vertex, const Lattice::Ball& ball) {
    if (ball.radius >= joints[vertex].radius && can_draw(vertex)) joints[vertex] = ball;
  };
  for (const auto& [vertex, ball] : lattice.balls) add_joint(vertex, ball);

  for (const auto& [vertices, radii, caps, property] : lattice.beams) {
    const std::array ends{positions[vertices[0]], positions[vertices[1]]};
    const double span = length(ends[1] - ends[0]);
    if (!std::ranges::all_of(vertices, can_draw) || span == 0 || span < lattice.least_length) continue;
    if (radii[0] + radii[1] > 0) add(cone_node(ends[0], ends[1], radii[0], radii[1]), property);
    for (size_t end = 0; end < 2; ++end) {
      if (lattice.ball_everywhere && !lattice.balls.contains(vertices[end]))
        add_joint(vertices[end], *lattice.ball_everywhere);
      if (caps[end] == Lattice::Cap::kButt || radii[end] == 0) continue;
      const bool hides_inner_half = radii[end] <= radii[1 - end] && radii[end] <= span;
      if (caps[end] == Lattice::Cap::kSphere || hides_inner_half) {
        add_joint(vertices[end], {radii[end], property});
      } else {
        add(hemisphere_node(ends[end], radii[end], (ends[end] - ends[1 - end]) / span), property);
      }
    }
  }
  for (size_t i = 0; i < joints.size(); ++i) {
    if (joints[i].radius > 0) add(sphere_node(positions[i], joints[i].radius), joints[i].property);
  }
  return group;
}

}  // namespace raywright::threemf
