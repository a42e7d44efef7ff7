#include "query/containment.h"

#include <numeric>

#include "kernel/shapes/csg.h"
#include "scene/placement.h"
#include "scene/solid.h"

namespace raywright {

namespace {

/// In opposite pairs. Close to an axis a line meets few boxes, and just off it, it runs along no face.
constexpr auto kDirections = std::to_array<Vec3d>({{0.0131, 0.0217, 1},
                                                   {-0.0131, -0.0217, -1},
                                                   {1, 0.0131, 0.0217},
                                                   {-1, -0.0131, -0.0217},
                                                   {0.0217, 1, 0.0131},
                                                   {-0.0217, -1, -0.0131}});
/// A sheet lies on one side of a point, so it is never seen in more.
constexpr int kHalfOfDirections = 3;

}  // namespace

Containment::Containment(const RayCaster& caster) : caster_(caster) {
  Csg all{Csg::Operation::kUnion, {}};
  SolidCheck check;
  for_each_placement(*caster.labels().root(), [&](const Placement& placement) {
    const bool is_open = check.fault_of(*placement.shape).has_value();
    if (is_open && !std::holds_alternative<MeshPtr>(*placement.shape)) return;
    has_holes_ = has_holes_ || is_open;
    all.operands.push_back(
        std::make_shared<Node>(Node{.transform = placement.to_world, .shape = *placement.shape}));
  });
  union_ =
      compile({.root = std::make_shared<Node>(Node{.shape = std::make_shared<const Csg>(std::move(all))})},
              {}, kCompileForQueries);
}

void Containment::find(std::span<const Vec3d> points, std::span<bool> inside) const {
  // Most points see out, which a shadow ray tells at once.
  std::vector<size_t> enclosed(union_.world.geometry.shape_count > 0 ? points.size() : 0);
  std::iota(enclosed.begin(), enclosed.end(), 0);
  std::vector<int> ways_out(points.size());
  std::vector<QueryRay> rays;
  for (const Vec3d direction : std::span(kDirections).first(has_holes_ ? kDirections.size() : 2)) {
    rays.clear();
    for (const size_t i : enclosed) rays.push_back({points[i], direction});
    caster_.find_occluded(rays, inside.first(rays.size()));
    for (size_t k = 0; k < rays.size(); ++k) ways_out[enclosed[k]] += inside[k] ? 0 : 1;
    std::erase_if(enclosed, [&](size_t i) { return ways_out[i] == (has_holes_ ? kHalfOfDirections : 1); });
  }
  std::ranges::fill(inside, false);
  for (const size_t i : enclosed) inside[i] = contains(points[i]);
}

bool Containment::contains(Vec3d point) const {
  const Geometry& geometry = union_.world.geometry;
  const CsgProgram& program = *std::get<const CsgProgram*>(geometry.shapes[0].primitive);
  if (!has_holes_) return starts_in_csg(geometry, program, {point, kDirections[0]});
  int inside = 0, outside = 0;
  for (const Vec3d direction : kDirections) {
    ++(starts_in_csg(geometry, program, {point, direction}) ? inside : outside);
    if (inside > kHalfOfDirections || outside == kHalfOfDirections) break;
  }
  return inside > kHalfOfDirections;
}

}  // namespace raywright
