#include "compile/tessellate.h"

#include <gtest/gtest.h>

#include <set>

#include "kernel/shapes/quadric.h"
#include "kernel/shapes/sphere.h"
#include "kernel/shapes/torus.h"
#include "scene/formula_parser.h"
#include "scene/shape_nodes.h"
#include "scene/statistics.h"
#include "scene/triangulation.h"
#include "support/shapes.h"

namespace raywright {
namespace {

constexpr double kHalfTurn = std::numbers::pi;

MeshPtr tessellation_of(const Shape& shape, double share = 1e-3) {
  return Tessellator({.share = share}).mesh_of({&shape});
}

Statistics figures_of(const MeshPtr& mesh) {
  return statistics({.root = place(mesh)});
}

Shape solid_of(Csg::Operation operation, std::vector<NodePtr> operands) {
  return std::make_shared<const Csg>(Csg{operation, std::move(operands)});
}

NodePtr bare(Node node) {
  return std::make_shared<const Node>(std::move(node));
}

Shape tube_through(int degree, std::vector<Curve::Control> controls, std::vector<double> knots) {
  return std::make_shared<const Curve>(Curve{degree, std::move(controls), std::move(knots)});
}

/// Calls `visit(points, corners)` for each triangle, wound as the mesh has it.
template <typename Visit>
void for_each_facet(const Mesh& mesh, const Visit& visit) {
  for (const Triangle& corners : triangulate(mesh)) {
    visit(std::array{mesh.positions[mesh.corners[corners[0]]], mesh.positions[mesh.corners[corners[1]]],
                     mesh.positions[mesh.corners[corners[2]]]},
          corners);
  }
}

/// The volume is summed with its sign, so faces that are wound inwards spoil it.
void expect_solid(const MeshPtr& mesh, double volume, double area, double share) {
  const Statistics facts = figures_of(mesh);
  EXPECT_EQ(facts.open_edges, 0U);
  EXPECT_NEAR(facts.area, area, share * area);
  double signed_volume = 0;
  Vec3d balance;
  double agreement = 0;
  for_each_facet(*mesh, [&](const std::array<Vec3d, 3>& p, const Triangle& corners) {
    const Vec3d front = cross(p[1] - p[0], p[2] - p[0]) / 2;
    signed_volume += dot(p[0], front) / 3;
    balance += front;
    agreement += dot(front, to_double(mesh->normals.at(corners[0], mesh->corners[corners[0]])));
  });
  EXPECT_NEAR(signed_volume, volume, share * volume);
  EXPECT_LT(length(balance), 1e-9);
  EXPECT_GT(agreement, 0.99 * facts.area);
}

TEST(Tessellate, SimpleSolidsHaveTheirVolumesAndAreas) {
  expect_solid(tessellation_of(Box{}), 8, 24, 1e-12);
  expect_solid(tessellation_of(Sphere{}), 4 * kHalfTurn / 3, 4 * kHalfTurn, 3e-3);
  expect_solid(tessellation_of(Cone{1}), 2 * kHalfTurn, 6 * kHalfTurn, 2e-3);
  expect_solid(tessellation_of(Cone{0}), 2 * kHalfTurn / 3, kHalfTurn * (1 + std::sqrt(5.0)), 2e-3);
  expect_solid(tessellation_of(Cone{0.5}), kHalfTurn * 3.5 / 3, kHalfTurn * (1.25 + 1.5 * std::sqrt(4.25)),
               2e-3);
  expect_solid(tessellation_of(Torus{0.5}), square(kHalfTurn) / 2, 2 * square(kHalfTurn), 4e-3);
}

TEST(Tessellate, ATorusWithNoHoleKeepsOnlyItsOutside) {
  // Pappus, for the part of a circle of radius 2 that lies beyond the axis.
  const double angle = 2 * kHalfTurn / 3;
  const double root = std::sqrt(3.0);
  expect_solid(tessellation_of(Torus{2}), 2 * kHalfTurn * (4 * angle + 3 * root),
               8 * kHalfTurn * (angle + root), 3e-3);
}

TEST(Tessellate, SheetsHaveTheirAreas) {
  EXPECT_DOUBLE_EQ(figures_of(tessellation_of(Quad{})).area, 1);
  EXPECT_NEAR(figures_of(tessellation_of(Disk{})).area, kHalfTurn, 5e-3);
  EXPECT_NEAR(figures_of(tessellation_of(Cone{1, false})).area, 4 * kHalfTurn, 5e-3);
  double upwards = 0;
  for_each_facet(*tessellation_of(Disk{0.5}),
                 [&](const auto& p, const Triangle&) { upwards += cross(p[1] - p[0], p[2] - p[0]).y / 2; });
  EXPECT_NEAR(upwards, 0.75 * kHalfTurn, 5e-3);
}

TEST(Tessellate, ASphereIsWithinItsShareAndNoFinerThanThatNeeds) {
  for (const double share : {1e-2, 1e-3, 1e-4}) {
    double worst = 0;
    for_each_facet(*tessellation_of(Sphere{}, share), [&](const auto& p, const Triangle&) {
      worst = std::max(worst, 1 - dot(p[0], normalize(cross(p[1] - p[0], p[2] - p[0]))));
    });
    EXPECT_LT(worst, share);
    EXPECT_GT(worst, share / 3);
  }
}

template <typename Kind>
void expect_exact_shading(Kind shape) {
  const MeshPtr mesh = tessellation_of(shape);
  for (size_t i = 0; i < mesh->positions.size(); ++i) {
    const Vec3d point = mesh->positions[i];
    // A pole has no one longitude.
    if (point.x == 0 && point.z == 0) continue;
    const LocalSurface exact = local_surface(shape, point, kCurvedFace);
    const Vec2f off = mesh->uvs.values[i] - exact.uv;
    ASSERT_LT(length(to_double(mesh->normals.values[i]) - normalize(exact.normal)), 1e-6);
    ASSERT_LT(std::abs(off.x - std::round(off.x)) + std::abs(off.y - std::round(off.y)), 1e-5);
  }
}

TEST(Tessellate, NormalsAndCoordinatesAreThoseOfTheExactShapes) {
  expect_exact_shading(Sphere{});
  expect_exact_shading(Cone{0.25, false});
  expect_exact_shading(Torus{0.3});
}

TEST(Tessellate, ACurveBecomesAClosedTubeWithRoundEnds) {
  expect_solid(tessellation_of(tube_through(1, {{{0, 0, 0}, 0.5}, {{1, 2, 2}, 0.5}}, {0, 0, 1, 1}), 2e-4),
               kHalfTurn * (0.75 + 0.5 / 3), 4 * kHalfTurn, 2e-3);
  const Shape quarter_circle = tube_through(
      2, {{{1, 0, 0}, 0.25}, {{1, 1, 0}, 0.25, std::sqrt(0.5)}, {{0, 1, 0}, 0.25}}, {0, 0, 0, 1, 1, 1});
  expect_solid(tessellation_of(quarter_circle, 5e-4), kHalfTurn * (kHalfTurn / 32 + 1.0 / 48),
               kHalfTurn * (kHalfTurn + 1) / 4, 2e-3);
  // The hull of a ball and a point two radii from its centre.
  expect_solid(tessellation_of(tube_through(1, {{{0, 0, 0}, 1}, {{0, 0, 2}, 0}}, {0, 0, 1, 1})),
               1.5 * kHalfTurn, 4.5 * kHalfTurn, 3e-3);
}

TEST(Tessellate, QuadricsAndImplicitSolidsAreContoured) {
  const Bounds3d box{{-2, 0, -2}, {2, 1, 2}};
  Quadric paraboloid{.squares = {1, 0, 1}, .linear = {0, -1, 0}, .box = box};
  const double bowl = kHalfTurn / 6 * (std::pow(5, 1.5) - 1);
  expect_solid(tessellation_of(std::make_shared<const Quadric>(paraboloid), 4e-3), kHalfTurn / 2,
               bowl + kHalfTurn, 3e-3);
  paraboloid.caps = false;
  EXPECT_NEAR(figures_of(tessellation_of(std::make_shared<const Quadric>(paraboloid), 4e-3)).area, bowl,
              0.01 * bowl);

  const Implicit small_ball{parse_formula("x^2 + y^2 + z^2 - 1"), {Vec3d::all(-8), Vec3d::all(8)}};
  expect_solid(tessellation_of(std::make_shared<const Implicit>(small_ball), 4e-3), 4 * kHalfTurn / 3,
               4 * kHalfTurn, 8e-3);
}

TEST(Tessellate, CsgKeepsItsCornersAndEachOperandsMaterial) {
  const NodePtr cutter = place(cube_mesh(), {.color = Color{1, 0, 0}}, Transform::translation(Vec3d::all(1)));
  const MeshPtr mesh =
      tessellation_of(solid_of(Csg::Operation::kDifference, {bare({.shape = Box{}}), cutter}), 1e-2);
  expect_solid(mesh, 7, 24, 1e-4);
  const std::vector<uint32_t> faces = faces_of_triangles(*mesh);
  std::map<MaterialPtr, double> areas;
  size_t triangle = 0;
  for_each_facet(*mesh, [&](const auto& p, const Triangle&) {
    areas[mesh->materials[mesh->face_materials[faces[triangle++]]]] +=
        length(cross(p[1] - p[0], p[2] - p[0])) / 2;
  });
  EXPECT_NEAR(areas[cutter->material], 3, 1e-3);
  EXPECT_NEAR(areas[nullptr], 21, 1e-3);
}

TEST(Tessellate, ALensHasItsVolumeAndAnEmptySolidIsLeftOut) {
  const auto common = [](double apart) {
    return solid_of(Csg::Operation::kIntersection,
                    {bare(sphere_node({}, 1)), bare(sphere_node(Vec3d::all(apart / std::sqrt(3.0)), 1))});
  };
  expect_solid(tessellation_of(common(1), 4e-3), 5 * kHalfTurn / 12, 2 * kHalfTurn, 3e-3);
  EXPECT_TRUE(std::holds_alternative<std::monostate>(tessellate(place(common(2.1)), {.share = 1e-2})->shape));
}

TEST(Tessellate, KeepsSharingAndReusesWhatNeedsNoChange) {
  const NodePtr balls = group_of({bare(sphere_node({}, 1)), bare(sphere_node({3, 0, 0}, 2))});
  const NodePtr meshes = group_of({place(cube_mesh())});
  const NodePtr result = tessellate(group_of({group_of({balls}), group_of({balls}), meshes}));
  const NodePtr copy = result->children[0]->children[0];
  EXPECT_EQ(copy, result->children[1]->children[0]);
  EXPECT_EQ(std::get<MeshPtr>(copy->children[0]->shape), std::get<MeshPtr>(copy->children[1]->shape));
  EXPECT_EQ(copy->children[1]->transform, balls->children[1]->transform);
  EXPECT_EQ(result->children[2], meshes);
  EXPECT_EQ(tessellate(meshes), meshes);
}

TEST(Tessellate, ASharedShapeStaysExactOnlyWhereItIsAskedTo) {
  const NodePtr ball = bare({.shape = Sphere{}});
  const auto glass = std::make_shared<const Material>(Material{{.bsdf = Glass{}}});
  const NodePtr result = tessellate(
      group_of({ball, bare({.material = glass, .children = {ball}})}),
      {.keeps_exact = [&](const Placement& placement) { return placement.material == glass.get(); }});
  EXPECT_TRUE(std::holds_alternative<MeshPtr>(result->children[0]->shape));
  EXPECT_EQ(result->children[1]->children[0], ball);
}

TEST(Tessellate, FarShapesShareAFewCoarseMeshes) {
  Tessellator tessellator({.viewpoint = Viewpoint{{}, 1e-3}});
  const Shape sphere = Sphere{};
  std::set<MeshPtr> meshes;
  for (int i = 1; i <= 1000; ++i)
    meshes.insert(tessellator.mesh_of({&sphere, Transform::translation({0, 0, 10.0 * i})}));
  EXPECT_LE(meshes.size(), 11U);
  EXPECT_LE(tessellator.mesh_of({&sphere, Transform::translation({0, 0, 1e4})})->face_count(), 32U);
}

TEST(Tessellate, AVastSphereIsFineOnlyNearTheEye) {
  const Shape sphere = Sphere{};
  const Transform ground = Transform::scaling(Vec3d::all(3000));
  for (const Vec3d direction : {Vec3d{0, 1, 0}, normalize(Vec3d{1, 0.5, -2})}) {
    const Viewpoint viewpoint{direction * 3002.0, 2e-3};
    const MeshPtr mesh = Tessellator({.viewpoint = viewpoint}).mesh_of({&sphere, ground});
    // An even grid that was as good would have 37 million.
    EXPECT_LT(mesh->face_count(), 100'000U);
    double worst = 0;
    for_each_facet(*mesh, [&](const auto& p, const Triangle&) {
      const Vec3d middle = ground.point((p[0] + p[1] + p[2]) / 3);
      worst =
          std::max(worst, (3000 - length(middle)) / (viewpoint.pixel_angle * length(middle - viewpoint.eye)));
    });
    EXPECT_LT(worst, 0.12);
  }
}

}  // namespace
}  // namespace raywright
