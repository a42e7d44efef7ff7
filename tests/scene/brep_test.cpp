#include <gtest/gtest.h>

#include <map>
#include <ranges>

#include "io/lua_test.h"
#include "math/random.h"
#include "scene/brep/body_mesh.h"
#include "scene/brep/refiner.h"
#include "scene/statistics.h"
#include "scene/surface.h"
#include "support/rendering.h"

namespace raywright {
namespace {

/// One flat face, inside polygons whose corners are on a grid of so many steps a side.
std::shared_ptr<brep::Body> random_face(Random& random, int steps) {
  auto body = std::make_shared<brep::Body>();
  body->surfaces = {brep::Plane{}};
  body->faces = {{0}};
  const auto coordinate = [&] { return std::floor(random.next_float() * static_cast<float>(steps)); };
  for (uint32_t loop = 0; loop < 3; ++loop) {
    constexpr uint32_t kCorners = 7;
    const uint32_t first = loop * kCorners;
    for (uint32_t i = 0; i < kCorners; ++i) body->vertices.push_back({coordinate(), coordinate(), 0});
    for (uint32_t i = first; i < first + kCorners; ++i) {
      const uint32_t next = first + (i + 1) % kCorners;
      const brep::Conic line{brep::Conic::Kind::kLine, body->vertices[i],
                             body->vertices[next] - body->vertices[i]};
      body->edges.push_back({line, {0, 1}, {i, next}});
      body->faces[0].edges.push_back({i, 1});
    }
  }
  return body;
}

// On a coarse grid, they also run along one another and through corners.
TEST(BrepMesh, AFacesOpenSidesAreItsEdgesHoweverTheyCross) {
  Random random(1);
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    const auto body = random_face(random, round % 2 == 0 ? 5 : 100'000);
    const Mesh mesh =
        brep::mesh_of(body, {}, [](size_t, const std::string& cause) { ADD_FAILURE() << cause; });
    std::map<uint64_t, int> uses;
    for (const brep::Edge& edge : body->edges) ++uses[edge_key(edge.vertices[0], edge.vertices[1])];
    for (uint32_t side = 0; side < mesh.corners.size(); ++side)
      ++uses[edge_key(mesh.corners[side], mesh.corners[next_side(side)])];
    for (const auto& [key, count] : uses) EXPECT_EQ(count % 2, 0);
  }
}

class Nurbs : public LuaTest {
 protected:
  /// A sphere of radius 1, with a seam and two poles.
  static constexpr const char* kBall = R"(
    local s = math.sqrt(0.5)
    local ring = { {1,0,1}, {1,1,s}, {0,1,1}, {-1,1,s}, {-1,0,1}, {-1,-1,s}, {0,-1,1}, {1,-1,s}, {1,0,1} }
    local arc = { {0,-1,1}, {1,-1,s}, {1,0,1}, {1,1,s}, {0,1,1} }
    local ball = { points = {}, weights = {}, u_degree = 2, v_degree = 2,
                   u_knots = {0,0,0,1,1,2,2,3,3,4,4,4}, v_knots = {0,0,0,1,1,2,2,2} }
    for i, r in ipairs(ring) do
      ball.points[i], ball.weights[i] = {}, {}
      for j, a in ipairs(arc) do
        ball.points[i][j], ball.weights[i][j] = { a[1] * r[1], a[2], a[1] * r[2] }, r[3] * a[3]
      end
    end
    ball = rw.nurbs_surface(ball) )";

  Scene with_ball(const std::string& contents) { return run(kBall + ("return rw.scene{" + contents + "}")); }
};

TEST_F(Nurbs, ASurfaceThatClosesIsASolid) {
  const Statistics facts = statistics(with_ball("ball"));
  EXPECT_TRUE(facts.closed);
  EXPECT_NEAR(facts.area, 4 * std::numbers::pi, 1e-3);
  EXPECT_NEAR(facts.volume.value_or(0), 4 * std::numbers::pi / 3, 4e-4);
}

TEST_F(Nurbs, AStretchedBallHasTheDepthsAndNormalsOfAnEllipsoidInCsgToo) {
  const auto picture = [&](const std::string& shape, Pass pass) {
    const Scene scene = with_ball(
        "rw.difference{ rw.box{ min = {-3, -3, -3}, max = {3, 3, 0} }, rw.group{" + shape +
        ", scale = {2, -1.5, 1} } }, camera = rw.camera{ from = {0, 0, 9}, to = {0, 0, 0}, fov = 10 }");
    return render_scene(scene, {.size = {24, 24}, .pass = pass, .samples = 1}).subject.pixels;
  };
  for (const Pass pass : {Pass::kDepth, Pass::kNormal}) {
    const auto exact = picture("rw.sphere{}", pass), found = picture("ball", pass);
    // Facets alone are off by 2e-3 in depth.
    for (size_t i = 0; i < exact.size(); ++i)
      EXPECT_LT(length(found[i].color - exact[i].color), pass == Pass::kDepth ? 2e-5 : 4e-3);
  }
}

TEST_F(Nurbs, AnOutlineIsWithinAQuarterOfAPixelAtAnyZoom) {
  const Scene scene = with_ball("ball");
  for (const double height : {2.0, 0.1, 1e-3}) {
    SCOPED_TRACE(height);
    constexpr double kPixels = 1000;
    const Vec3d rim = normalize(Vec3d{2, 1, 0});
    const Camera camera{.from = rim + Vec3d{0, 0, 5}, .to = rim, .height = height};
    const Scene refined{.root = brep::Refiner()(scene.root, {}, camera, {kPixels, kPixels})};
    const Mesh& mesh = *std::get<MeshPtr>(*placements_in(refined).at(0).shape);
    // Only what is in the picture needs to be so fine: all of it would take 100 million.
    EXPECT_LT(mesh.face_count(), 200'000);
    for (int step = -10; step <= 10; ++step) {
      const Vec3d way = normalize(rim + Vec3d{-rim.y, rim.x, 0} * (step * height / 20));
      EXPECT_LT(
          1 - std::ranges::max(mesh.positions | std::views::transform([&](Vec3d p) { return dot(p, way); })),
          0.25 * height / kPixels);
    }
  }
}

TEST_F(Nurbs, BezierPatchesThatShareASideAreJoined) {
  // Two domes on one square. Each encloses 9 times the mean height of its controls.
  const Statistics facts = statistics(run(R"(
    local points, upper, lower = {}, {}, {}
    for side = 0, 1 do
      for i = 0, 15 do
        local x, y = i // 4, i % 4
        points[#points + 1] = { x, y, (x % 3 > 0 and y % 3 > 0) and 1 - 2 * side or 0 }
      end
    end
    for i = 1, 16 do upper[i], lower[i] = i, 33 - i end
    return rw.scene{ rw.bezier_patches{ points = points, patches = { upper, lower } } })"));
  EXPECT_TRUE(facts.closed);
  EXPECT_NEAR(facts.volume.value_or(0), 4.5, 1e-3);
}

TEST_F(Nurbs, Refusals) {
  expect_refusals(
      {{"rw.nurbs_surface{ points = square }", "'u_degree' of 3 needs at least 4"},
       {"rw.nurbs_surface{ points = { square[1], { p } } }", "a row of 2"},
       {"rw.nurbs_surface{ points = square, u_degree = 1, v_degree = 1, weights = { {1, 1} } }", "2 rows"},
       {"rw.nurbs_surface{ points = square, u_degree = 1, v_degree = 1, v_knots = {0, 1} }", "a list of 4"},
       {"rw.nurbs_surface{ points = { {p, p}, {p, p} }, u_degree = 1, v_degree = 1 }", "no surface"},
       {"rw.bezier_patches{ points = { p } }", "16 points"},
       {"rw.bezier_patches{ points = { p }, patches = { {1, 1} } }", "16 indices"}},
      "local p = {0, 0, 0} local square = { { p, {0, 1, 0} }, { {1, 0, 0}, {1, 1, 0} } }");
}

}  // namespace
}  // namespace raywright
