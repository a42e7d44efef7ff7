// Closest points and containment, against brute force and closed forms.
#include <gmock/gmock.h>

#include "math/random.h"
#include "query/closest_points.h"
#include "query/containment.h"
#include "scene/shape_nodes.h"
#include "support/meshes.h"
#include "support/rendering.h"

namespace raywright {
namespace {

using Corners = std::array<Vec3d, 3>;

/// By solving for the foot's barycentrics, which the kernel does not.
double distance_to_triangle(Vec3d point, const Corners& corners) {
  const Vec3d u = corners[1] - corners[0], v = corners[2] - corners[0], w = point - corners[0];
  const double determinant = dot(u, u) * dot(v, v) - square(dot(u, v));
  const double s = (dot(v, v) * dot(w, u) - dot(u, v) * dot(w, v)) / determinant;
  const double t = (dot(u, u) * dot(w, v) - dot(u, v) * dot(w, u)) / determinant;
  if (determinant > 1e-20 && s >= 0 && t >= 0 && s + t <= 1) return length(w - u * s - v * t);
  double least = kInfinityOf<double>;
  for (int i = 0; i < 3; ++i) {
    const Vec3d from = corners[i], edge = corners[(i + 1) % 3] - from;
    const double share =
        edge == Vec3d{} ? 0 : std::clamp(dot(point - from, edge) / dot(edge, edge), 0.0, 1.0);
    least = std::min(least, length(from + edge * share - point));
  }
  return least;
}

std::vector<Vec3d> points_within(double reach, size_t count) {
  Random random(7);
  std::vector<Vec3d> points(count);
  for (Vec3d& point : points)
    point = Vec3d{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * reach;
  return points;
}

TEST(Closest, EachInstructionSetAgreesWithBruteForceThroughStretchedInstances) {
  Mesh soup{};
  const std::vector<Vec3d> places = points_within(1, 9000);
  for (uint32_t i = 0; i < places.size(); ++i) {
    // Some have no area.
    soup.positions.push_back(places[i - i % 3] + places[i] * (i % 30 < 2 ? 0 : 0.1));
    soup.corners.push_back(i);
  }
  const auto mesh = std::make_shared<const Node>(Node{.shape = std::make_shared<const Mesh>(soup)});
  std::vector<NodePtr> copies;
  std::vector<Corners> all;
  for (int k = 0; k < 30; ++k) {
    const Transform place = Transform::translation(places[k] * 8) * Transform::rotation({1, 2, 3}, 40.0 * k) *
                            Transform::scaling({k % 2 == 0 ? 0.3 : -2, 1, 0.7});
    copies.push_back(group_of({mesh}, place));
    for (size_t i = 0; i < soup.positions.size(); i += 3)
      all.push_back({place.point(soup.positions[i]), place.point(soup.positions[i + 1]),
                     place.point(soup.positions[i + 2])});
  }
  const std::vector<Vec3d> goals = points_within(10, 60);
  std::vector<double> expected(goals.size(), kInfinityOf<double>);
  for (size_t i = 0; i < goals.size(); ++i) {
    for (const Corners& corners : all)
      expected[i] = std::min(expected[i], distance_to_triangle(goals[i], corners));
  }
  for (const bool instancing : {true, false}) {
    const CompiledWorld compiled =
        compile({.root = group_of(copies)}, {}, {.instancing = instancing, .rays = 0, .shades = false});
    ASSERT_EQ(compiled.world.geometry.instances.empty(), !instancing);
    std::vector<Vec3f> points;
    points.reserve(goals.size());
    for (const Vec3d goal : goals) points.push_back(to_float(goal - compiled.world.origin));
    for (const Traversal& traversal : supported_traversals()) {
      std::vector<ClosestHit> hits(points.size());
      traversal.closest(compiled.world.geometry, points, hits);
      for (size_t i = 0; i < hits.size(); ++i) {
        ASSERT_NEAR(hits[i].hit.t, expected[i], 1e-5) << traversal.name;
        ASSERT_NEAR(length(hits[i].offset), expected[i], 1e-5) << traversal.name;
      }
    }
  }
}

TEST(Closest, PointsLieOnATorusItselfAndNotOnItsTriangles) {
  const RayCaster caster(lua_scene("rw.torus{ major = 2, minor = 0.5 }"));
  const std::vector<Vec3d> goals = points_within(4, 1000);
  const std::vector<ClosestPoint> found = ClosestPoints(caster).find(goals);
  const auto height = [](Vec3d p) { return std::hypot(std::hypot(p.x, p.z) - 2, p.y) - 0.5; };
  for (size_t i = 0; i < goals.size(); ++i) {
    ASSERT_NEAR(height(found[i].point), 0, 2e-6);
    ASSERT_NEAR(length(found[i].point - goals[i]), std::abs(height(goals[i])), 2e-5) << i;
  }
}

TEST(Containment, SolidsMayOverlapAndAQuadHoldsNothing) {
  const RayCaster caster(lua_scene(R"(rw.sphere(), rw.sphere{ center = {0, 0, 1} },
    rw.quad{ corner = {-9, -9, 3}, u = {18, 0, 0}, v = {0, 18, 0} }, rw.quad{ corner = {-9, -9, -3}, v = {18, 0, 0}, u = {0, 18, 0} })"));
  const std::vector<Vec3d> points = points_within(2, 1000);
  std::array<bool, 1000> inside{};
  Containment(caster).find(points, inside);
  for (size_t i = 0; i < points.size(); ++i)
    ASSERT_EQ(inside[i], length(points[i]) < 1 || length(points[i] - Vec3d{0, 0, 1}) < 1);
}

}  // namespace
}  // namespace raywright
