#include "scene/shading_mesh.h"

#include <gtest/gtest.h>

#include "base/parallel.h"
#include "math/random.h"
#include "math/unit_vector.h"
#include "support/meshes.h"

namespace raywright {
namespace {

using namespace shapes;

/// Packing a normal moves it by less than this angle.
constexpr double kPacking = 1e-4;

struct Corner {
  Vec3d position, normal;
  /// Of the corner's triangle.
  Vec3d centre, geometric_normal;
  bool flat;
};

std::vector<Corner> shaded_corners(const Mesh& mesh) {
  const ShadingMesh shading = prepare_for_shading(mesh);
  std::vector<Corner> corners;
  for (size_t t = 0; t < shading.triangles.size(); ++t) {
    const Triangle& triangle = shading.triangles[t];
    const Vec3d geometric = normalize(area_vector(mesh, triangle));
    Vec3d centre;
    for (const uint32_t vertex : triangle) centre += mesh.positions[vertex] / 3.0;
    for (size_t k = 0; k < 3; ++k) {
      const bool flat = shading.normals.empty() || shading.normals[t][k] == kNoUnitVector;
      const Vec3d normal = flat ? geometric : to_double(unpack_unit_vector(shading.normals[t][k]));
      corners.push_back({mesh.positions[triangle[k]], normal, centre, geometric, flat});
    }
  }
  return corners;
}

Vec3d radial(Vec3d p) {
  return normalize(Vec3d{p.x, p.y, 0});
}

/// Expects flat ends, and walls with the normals of a cylinder about the z axis.
void expect_cylinder(const Mesh& mesh, double tolerance) {
  for (const Corner& corner : shaded_corners(mesh)) {
    const bool end = std::abs(corner.geometric_normal.z) > 0.9;
    ASSERT_EQ(corner.flat, end);
    if (!end) {
      ASSERT_LT(length(corner.normal - radial(corner.position)), tolerance);
    }
  }
}

TEST(Winding, SolidsFaceOutwardsAndCavitiesInwards) {
  const Mesh hollow = cube({-2, -2, -2}, 4) + flipped(sphere(6));
  for (const Mesh& mesh : {hollow, flipped(hollow), flipped(hollow, 2), flipped(hollow, 5)}) {
    for (const Corner& corner : shaded_corners(mesh)) {
      const double outwards = length(corner.centre) > 1 ? 1 : -1;
      ASSERT_GT(dot(corner.geometric_normal, corner.centre) * outwards, 0);
      ASSERT_GT(dot(corner.normal, corner.geometric_normal), 0.9);
    }
  }
}

TEST(Winding, ASheetFollowsMostOfItsArea) {
  Mesh mesh;
  add_face(mesh, {{0, 0}, {0, 1}, {-1, 0}});
  add_face(mesh, {{0, 1}, {-1, 1}, {-1, 0}});
  add_face(mesh, {{0, 0}, {0, 1}, {9, 0}});
  for (const Corner& corner : shaded_corners(mesh)) EXPECT_EQ(corner.geometric_normal.z, -1);
}

TEST(Winding, CornersAndFacesFollowTheirTriangles) {
  Mesh mesh = flipped(prism(circle(5), 1), 2);
  mesh.uvs.values.resize(mesh.positions.size());
  mesh.face_materials.resize(mesh.face_count());
  const ShadingMesh shading = prepare_for_shading(mesh);
  ASSERT_EQ(shading.corners.size(), 16);
  ASSERT_EQ(shading.faces.size(), 16);
  for (size_t t = 0; t < 16; ++t) {
    for (size_t k = 0; k < 3; ++k) {
      const uint32_t corner = shading.corners[t][k];
      EXPECT_EQ(mesh.corners[corner], shading.triangles[t][k]);
      EXPECT_LT(corner - mesh.face_start(shading.faces[t]), mesh.face_size(shading.faces[t]));
    }
  }
}

TEST(Normals, ACreaseAngleOfZeroMakesNoneButStillMendsTheWinding) {
  Mesh mesh = flipped(sphere(8));
  mesh.crease_angle = 0;
  for (const Corner& corner : shaded_corners(mesh)) {
    ASSERT_TRUE(corner.flat);
    ASSERT_GT(dot(corner.normal, corner.centre), 0);
  }
}

TEST(Normals, ShapesOfFlatFacesHaveNone) {
  const Mesh shallow_roof = prism({{0, 0}, {10, 0}, {10, 1}, {5, 1.5}, {0, 1}}, 10);
  const Mesh chamfered = prism({{0, 0}, {10, 0}, {10, 9}, {9.8, 9.8}, {9, 10}, {0, 10}}, 10);
  const Mesh bevelled = lathe({{0, 0}, {5, 0}, {5, 1}, {4, 1.3}, {0, 1.3}}, 4);
  const Mesh octahedron = sphere(2);
  EXPECT_TRUE(prepare_for_shading(cube({}, 1)).normals.empty());
  EXPECT_TRUE(prepare_for_shading(prism(circle(8), 1)).normals.empty());
  EXPECT_TRUE(prepare_for_shading(shallow_roof).normals.empty());
  EXPECT_TRUE(prepare_for_shading(chamfered).normals.empty());
  EXPECT_TRUE(prepare_for_shading(bevelled).normals.empty());
  EXPECT_TRUE(prepare_for_shading(octahedron).normals.empty());
}

TEST(Normals, CylindersOfAnyShapeAndSizeAreRound) {
  for (const int sides : {12, 32, 360}) {
    for (const double height : {0.01, 1.0, 50.0}) {
      for (const double scale : {1e-20, 1.0, 1e20}) {
        SCOPED_TRACE(testing::Message() << sides << " sides, " << height << " high, times " << scale);
        expect_cylinder(flipped(prism(circle(sides, scale), height * scale), 3), kPacking);
      }
    }
  }
}

TEST(Normals, ACylinderWithRaggedEndsHasNoStreaks) {
  constexpr int kSides = 24;
  Random random(3);
  Mesh mesh;
  const auto rim = [](int i) { return on_circle(i, kSides, 1, 5 + 3 * unit_float(hash(i % kSides))); };
  for (int i = 0; i < kSides; ++i) {
    Vec3d notch = mix(on_circle(i, kSides), on_circle(i + 1, kSides), random.between(0.1, 0.9));
    notch.z = random.between(1, 4);
    add_face(mesh, {on_circle(i, kSides), on_circle(i + 1, kSides), rim(i + 1), notch, rim(i)});
  }
  expect_cylinder(mesh, kPacking);
}

TEST(Normals, SliversFromRoundingLeaveNoMark) {
  constexpr int kSides = 24;
  Random random(4);
  Mesh mesh;
  for (int i = 0; i < kSides; ++i) {
    const Vec3d a = on_circle(i, kSides);
    const Vec3d b = on_circle(i + 1, kSides);
    const Vec3d up{0, 0, 5};
    const Vec3d near_edge = a + up / 2.0 + Vec3d{random.between(-1e-6, 1e-6), random.between(-1e-6, 1e-6), 0};
    add_face(mesh, {a, near_edge, a + up});
    add_face(mesh, {a, b, near_edge});
    add_face(mesh, {b, b + up, near_edge});
    add_face(mesh, {b + up, a + up, near_edge});
  }
  for (const Corner& corner : shaded_corners(mesh)) {
    ASSERT_LT(length(corner.normal - radial(corner.position)), 2 * kPacking);
  }
}

TEST(Normals, AFilletTakesTheNormalsOfTheFlatFacesThatItJoins) {
  for (const int steps : {3, 8, 32}) {
    std::vector<Vec3d> outline{{-9, 1}, {-9, -9}, {1, -9}};
    for (int i = 0; i <= steps; ++i) outline.push_back(on_circle(i, 4 * steps));
    for (const Corner& corner : shaded_corners(prism(outline, 5))) {
      const bool fillet =
          corner.centre.x > 0 && corner.centre.y > 0 && std::abs(corner.geometric_normal.z) < 0.5;
      ASSERT_EQ(corner.flat, !fillet) << steps;
      if (fillet) {
        ASSERT_LT(length(corner.normal - radial(corner.position)), kPacking) << steps;
      }
    }
  }
}

TEST(Normals, AFilletDoesNotBendTheCylinderThatItEnds) {
  std::vector<Vec2d> profile{{0, -10}, {1, -10}};
  for (int i = 0; i <= 6; ++i) profile.push_back({0.8 + on_circle(i, 24, 0.2).x, on_circle(i, 24, 0.2).y});
  profile.push_back({0, 0.2});
  for (const Corner& corner : shaded_corners(lathe(profile, 32))) {
    ASSERT_EQ(corner.flat, std::abs(corner.geometric_normal.z) > 0.999);
    if (!corner.flat && corner.centre.z < 0) {
      ASSERT_LT(length(corner.normal - radial(corner.position)), radians(0.1));
    }
  }
}

TEST(Normals, AShallowConeKeepsItsEdges) {
  const Mesh shaft = lathe({{0, 0}, {1, 0}, {1, 3}, {0.9, 3.3}, {0.5, 3.4}, {0, 3.4}}, 48);
  for (const Corner& corner : shaded_corners(shaft)) {
    ASSERT_EQ(corner.flat, std::abs(corner.geometric_normal.z) > 0.999);
    ASSERT_NEAR(corner.normal.z, corner.geometric_normal.z, 0.002);
  }
}

TEST(Normals, AConeStaysPointed) {
  for (const Corner& corner : shaded_corners(lathe({{0, 0}, {1, 0}, {0, 1}}, 32))) {
    if (corner.centre.z == 0) continue;
    ASSERT_FALSE(corner.flat);
    ASSERT_NEAR(corner.normal.z, std::sqrt(0.5), 0.005);
  }
}

TEST(Normals, ASphereIsRoundEvenWithEveryFaceTwice) {
  for (const Mesh& mesh : {sphere(16), sphere(16) + flipped(sphere(16))}) {
    for (const Corner& corner : shaded_corners(mesh)) {
      ASSERT_LT(length(corner.normal - corner.position), radians(1));
    }
  }
}

/// A square of rough ground, some of whose edges are sharper than the crease angle.
Mesh rough_ground(uint32_t cells) {
  const auto at = [](uint32_t x, uint32_t y) {
    return Vec3d{1.0 * x, 1.0 * y, 0.6 * unit_float(hash(x, y))};
  };
  Mesh mesh;
  for (uint32_t x = 0; x < cells; ++x) {
    for (uint32_t y = 0; y < cells; ++y)
      add_face(mesh, {at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)});
  }
  return mesh;
}

TEST(Normals, AScanHasOneAtEachVertex) {
  std::vector<Corner> corners = shaded_corners(rough_ground(20));
  std::ranges::sort(corners, {}, [](const Corner& c) { return std::pair(c.position.x, c.position.y); });
  for (size_t i = 1; i < corners.size(); ++i) {
    if (corners[i].position != corners[i - 1].position) continue;
    ASSERT_LT(length(corners[i].normal - corners[i - 1].normal), kPacking);
  }
}

TEST(ShadingMesh, DoesNotDependOnTheThreads) {
  const Mesh mesh = flipped(rough_ground(80) + sphere(48), 3);
  ShadingMesh alone;
  ShadingMesh shared;
  with_threads(1, [&] { alone = prepare_for_shading(mesh); });
  with_threads(4, [&] { shared = prepare_for_shading(mesh); });
  EXPECT_EQ(alone.triangles, shared.triangles);
  EXPECT_EQ(alone.normals, shared.normals);
}

TEST(ShadingMesh, KeepsEveryTriangleOfARandomTangle) {
  Random random(5);
  for (int round = 0; round < 300; ++round) {
    Mesh mesh;
    mesh.positions.resize(12);
    for (Vec3d& p : mesh.positions) {
      for (int axis = 0; axis < 3; ++axis) p[axis] = std::floor(random.between(0, axis == 2 ? 2 : 5));
    }
    mesh.corners.resize(3 * (random.bits() % 60));
    for (uint32_t& corner : mesh.corners) corner = random.bits() % 12;
    mesh.crease_angle = random.between(1, 180);
    const ShadingMesh shading = prepare_for_shading(mesh);
    ASSERT_EQ(shading.triangles.size(), mesh.triangle_count());
    for (size_t t = 0; t < shading.triangles.size(); ++t) {
      ASSERT_TRUE(
          std::ranges::is_permutation(shading.triangles[t], std::span(mesh.corners).subspan(3 * t, 3)));
    }
    for (const auto& normals : shading.normals) ASSERT_EQ(std::ranges::count(normals, kNoUnitVector) % 3, 0);
  }
}

TEST(ShadingMesh, TakesTheMeshsOwnNormals) {
  // Every other face is wound inwards. Normals that follow it are turned, and those that do not are kept.
  for (const bool follow_winding : {false, true}) {
    Mesh mesh = flipped(cube(Vec3d::all(-1), 2), 2);
    for (size_t i = 0; i < mesh.positions.size(); ++i) {
      mesh.normals.values.push_back(to_float(mesh.positions[i]) *
                                    (follow_winding && i / 4 % 2 == 0 ? -3.0F : 3.0F));
    }
    for (const Corner& corner : shaded_corners(mesh)) {
      EXPECT_LT(length(corner.normal - normalize(corner.position)), kPacking);
    }
    mesh.normals.values[0] = {};
    mesh.normals.values[5].y = kInfinity;
    const std::vector<Corner> corners = shaded_corners(mesh);
    EXPECT_TRUE(corners[0].flat || corners[3].flat);
    EXPECT_TRUE(corners[6].flat || corners[9].flat);
    EXPECT_FALSE(corners[12].flat);
    mesh.crease_angle = 0;
    EXPECT_TRUE(prepare_for_shading(mesh).normals.empty());
  }
}

}  // namespace
}  // namespace raywright
