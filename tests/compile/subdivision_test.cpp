#include <gmock/gmock.h>

#include <set>

#include "compile/subdivision/dicing.h"
#include "compile/subdivision/refine.h"
#include "scene/statistics.h"
#include "support/cages.h"
#include "support/error_message.h"
#include "support/shapes.h"

namespace raywright {
namespace {

using testing::HasSubstr;

Mesh at_level(Subdivision subdivision, int levels) {
  subdivision.levels = levels;
  return refine(subdivision);
}

/// The vertex that lies farthest in a direction.
size_t outermost(const Mesh& mesh, Vec3d direction) {
  return std::ranges::max_element(mesh.positions, {}, [&](Vec3d p) { return dot(p, direction); }) -
         mesh.positions.begin();
}

void expect_limit(const Mesh& mesh, Vec3d point) {
  const size_t vertex = outermost(mesh, point);
  EXPECT_LT(length(mesh.positions[vertex] - point), 1e-7);
  EXPECT_LT(length(to_double(mesh.normals.values[vertex]) - normalize(point)), 1e-6);
}

Statistics facts_of(const Mesh& mesh) {
  return statistics({.root = place(std::make_shared<const Mesh>(mesh))});
}

TEST(Subdivision, VerticesLieOnTheLimitSurface) {
  const Mesh cube = at_level({.cage = cube_mesh()}, 2);
  EXPECT_EQ(cube.triangle_count(), 6 * 2 * 16);
  expect_limit(cube, {68.0 / 81, 0, 0});
  expect_limit(cube, {0.5, -0.5, 0.5});
  const Mesh octahedron = at_level(cage_of(shapes::sphere(2), Subdivision::Scheme::kLoop), 3);
  EXPECT_EQ(octahedron.triangle_count(), 8 * 64);
  expect_limit(octahedron, {0, 0, 24.0 / 55});
}

TEST(Subdivision, WithoutLevelsItStaysWithinItsShareOfAParaboloid) {
  // Away from the boundary, a B-spline over heights x^2 + y^2 is the same plus 2/3.
  Mesh grid;
  const auto at = [](double x, double y) { return Vec3d{x, y, x * x + y * y}; };
  for (int x = -2; x < 2; ++x) {
    for (int y = -2; y < 2; ++y)
      shapes::add_face(grid, {at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)});
  }
  const Mesh mesh = refine(cage_of(grid));
  double worst = 0;
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const std::vector<Vec3d> corners = shapes::face_points(mesh, face);
    for (const Vec3d p : {(corners[0] + corners[1] + corners[2]) / 3.0, (corners[0] + corners[2]) / 2.0}) {
      if (std::max(std::abs(p.x), std::abs(p.y)) < 1)
        worst = std::max(worst, std::abs(p.z - at(p.x, p.y).z - 2.0 / 3));
    }
  }
  const double allowed = kRefinedShare * max_component(facts_of(mesh).bounds.size());
  EXPECT_LT(worst, allowed);
  EXPECT_GT(worst, allowed / 8);
}

TEST(Subdivision, CreasesAndCornersAreAsSharpAsAsked) {
  const auto creased = [](float sharpness) {
    Subdivision cube{.cage = cube_mesh()};
    for (uint32_t corner = 0; corner < 8; ++corner) {
      for (const uint32_t bit : {1, 2, 4}) cube.creases.push_back({corner, corner ^ bit, sharpness});
    }
    return refine(cube, 1e-3);
  };
  const Mesh sharp = creased(10);
  EXPECT_EQ(sharp.triangle_count(), 12);
  EXPECT_NEAR(facts_of(sharp).area, 24, 1e-9);
  for (const Vec3f normal : sharp.normals.values) EXPECT_FLOAT_EQ(max_component(abs(normal)), 1);
  // After one sharp step, a corner's neighbours are half as far, and so is its limit.
  expect_limit(creased(1), Vec3d::all(0.75));
  expect_limit(creased(3), Vec3d::all(0.9375));

  const Mesh spiked = at_level({.cage = cube_mesh(), .creases = {{7, 7, 10}}}, 1);
  EXPECT_LT(length(spiked.positions[outermost(spiked, Vec3d::all(1))] - Vec3d::all(1)), 1e-9);
}

TEST(Subdivision, ABoundaryIsTheBSplineOfItsEdges) {
  for (const auto scheme : {Subdivision::Scheme::kCatmullClark, Subdivision::Scheme::kLoop}) {
    const Mesh tube = at_level(cage_of(shapes::lathe({{1, 0}, {1, 1}}, 4), scheme), 2);
    EXPECT_LT(length(tube.positions[outermost(tube, {1, 0, 99})] - Vec3d{2.0 / 3, 0, 1}), 1e-9);
    EXPECT_EQ(facts_of(tube).open_edges, 2 * 4 * 4);
  }
}

TEST(Subdivision, LooseVerticesMixedWindingAndCopiesChangeNothing) {
  Mesh untidy = shapes::flipped(shapes::cube(Vec3d::all(-1), 2), 2);
  shapes::add_face(untidy, shapes::face_points(untidy, 1));
  shapes::add_face(untidy, {{1, 1, 1}, {1, 1, 1}, {1, 1, -1}});
  const Mesh mesh = at_level(cage_of(untidy), 2);
  EXPECT_EQ(mesh.triangle_count(), 6 * 2 * 16);
  expect_limit(mesh, {68.0 / 81, 0, 0});
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    ASSERT_GT(dot(to_double(mesh.normals.values[i]), normalize(mesh.positions[i])), 0.9);
  }
}

TEST(Subdivision, AttributesFollowTheSurface) {
  // Two flat quads with a seam in the texture between them, but none in the colours.
  Mesh strip;
  for (const double x : {0, 1}) shapes::add_face(strip, {{x, 0, 0}, {x + 1, 0, 0}, {x + 1, 1, 0}, {x, 1, 0}});
  const auto uv_at = [](Vec3f p, size_t face) { return Vec2f{p.y, p.x + 5.0F * static_cast<float>(face)}; };
  for (size_t i = 0; i < 8; ++i) {
    strip.uvs.values.push_back(uv_at(to_float(strip.positions[i]), i / 4));
    strip.colors.values.push_back(to_float(strip.positions[i]));
  }
  strip.materials.resize(2);
  strip.face_materials = {1, 0};
  const Mesh mesh = at_level(cage_of(strip), 2);
  ASSERT_EQ(mesh.face_materials.size(), 64);
  for (size_t corner = 0; corner < mesh.corners.size(); ++corner) {
    const uint32_t vertex = mesh.corners[corner];
    const Vec3f position = to_float(mesh.positions[vertex]);
    const Vec2f off = mesh.uvs.values[vertex] - uv_at(position, 1 - mesh.face_materials[corner / 3]);
    ASSERT_LT(std::hypot(off.x, off.y), 1e-6);
    ASSERT_LT(length(mesh.colors.values[vertex] - position), 1e-6);
  }
}

TEST(Subdivision, NeighboursShareEveryBitOfTheirEdges) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    const Subdivision cage = lumpy_cage(seed);
    for (const Mesh& mesh : {at_level(cage, 0), at_level(cage, 2), refine(cage, 3e-3)}) {
      EXPECT_TRUE(facts_of(mesh).closed) << seed;
    }
  }
}

TEST(Subdivision, PuttingOffChangesNoTriangleAndAllStayInTheirBoxes) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    const LimitSurface surface(lumpy_cage(seed));
    const Bounds3d cube{Vec3d::all(-1), Vec3d::all(1)};
    for (uint32_t number = 0; number < surface.face_count(); ++number) {
      LimitFace face(surface, number);
      const Viewpoint close{face.position(0, {0, 0}), 0.02};
      const Fineness fineness = Fineness::seen_from(close, std::array{Transform{}}, cube);
      std::multiset<double> centers;
      const auto center = [](const Dice& dice, const Triangle& t) {
        return dot(dice.positions[t[0]] + dice.positions[t[1]] + dice.positions[t[2]], Vec3d{1, 3.1, 7.7});
      };
      const std::function<void(const Wedge&, Bounds3d)> descend = [&](const Wedge& wedge, Bounds3d box) {
        box = overlap(box, face.bounds(wedge));
        const Dice dice = dice_partly(face, {&wedge, 1}, fineness);
        for (const Vec3d p : dice.positions) ASSERT_EQ(min(max(p, box.lower), box.upper), p) << seed;
        for (const Triangle& triangle : dice.triangles) centers.insert(center(dice, triangle));
        for (const Wedge& later : dice.remainder) descend(later, box);
      };
      for (const Wedge& wedge : face.wedges()) descend(wedge, {Vec3d::all(-9), Vec3d::all(9)});
      const Dice whole = dice_fully(face, fineness);
      ASSERT_EQ(centers.size(), whole.triangles.size());
      for (const Triangle& triangle : whole.triangles) ASSERT_TRUE(centers.contains(center(whole, triangle)));
    }
  }
}

TEST(Subdivision, AnyTangleOfFacesHasAFiniteSurface) {
  Random random(5);
  for (int trial = 0; trial < 60; ++trial) {
    Mesh mesh;
    for (uint64_t face = random.bits() % 9; face > 0; --face) {
      std::vector<Vec3d> points(3 + random.bits() % 3);
      for (Vec3d& p : points)
        p = Bounds3d{Vec3d::all(-1), Vec3d::all(1)}.corner(static_cast<int>(random.bits() % 8));
      shapes::add_face(mesh, points);
    }
    for (size_t i = 0; i < mesh.positions.size(); ++i)
      mesh.uvs.values.push_back({static_cast<float>(random.bits() % 2), 0});
    const Mesh refined = at_level(cage_of(mesh, static_cast<Subdivision::Scheme>(trial % 2)), 2);
    for (const Vec3d p : refined.positions) ASSERT_LE(max_component(abs(p)), 1 + 1e-9) << trial;
  }
}

TEST(Subdivision, RefusesWhatIsPastItsLimits) {
  EXPECT_THAT(error_message([] { at_level({.cage = cube_mesh()}, 12); }), HasSubstr("fewer levels"));
  EXPECT_THAT(error_message([] { refine(cage_of(shapes::prism(shapes::circle(257), 1))); }),
              HasSubstr("257 corners"));
  EXPECT_THAT(error_message([] {
                refine(cage_of(shapes::lathe({{0, 0}, {1, 1}}, 300)));
              }),
              HasSubstr("300 faces"));
  EXPECT_THAT(error_message([] {
                refine({.cage = cube_mesh(), .creases = {{0, 7, 1}}});
              }),
              HasSubstr("vertices 1 and 8"));
}

}  // namespace
}  // namespace raywright
