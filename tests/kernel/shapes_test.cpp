#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernel/shapes/shape.h"
#include "query/measure.h"
#include "query/ray_caster.h"
#include "query/survey.h"
#include "scene/formula_parser.h"
#include "support/error_message.h"
#include "support/rendering.h"
#include "support/statistics.h"

namespace raywright {
namespace {

constexpr double kPiD = std::numbers::pi;

struct Solid {
  std::string lua;
  /// The centre of a ball of radius 0.1 that lies inside.
  Vec3d inside;
  double volume;
  bool convex;
};

const std::string kCubeMesh =
    R"(rw.mesh{vertices = {{-1,-1,-1}, {-1,-1,1}, {-1,1,-1}, {-1,1,1}, {1,-1,-1}, {1,-1,1},
  {1,1,-1}, {1,1,1}}, faces = {{1,2,4,3}, {5,7,8,6}, {1,5,6,2}, {3,4,8,7}, {1,3,7,5}, {2,6,8,4}}})";

const std::vector<Solid> kSolids{
    {"rw.sphere{}", {}, 4 * kPiD / 3, true},
    {"rw.box{min = {-1,-1,-1}, max = {1,2,1}}", {}, 12, true},
    {"rw.cylinder{from = {0,-1,0}, to = {0,1,0}, radius = 1}", {}, 2 * kPiD, true},
    {"rw.cone{from = {0,-1,0}, to = {0,2,0}, radius = 1}", {}, kPiD, true},
    {"rw.quadric{xx = 1, zz = 1, y = -1, c = -1, min = {-2,-2,-2}, max = {2,1,2}}", {}, 2 * kPiD, true},
    {"rw.quadric{xx = 1, yy = -1, zz = 1, c = -1, min = {-2,-1,-2}, max = {2,1,2}}", {}, 8 * kPiD / 3, false},
    {"rw.torus{major = 1, minor = 0.25}", {1, 0, 0}, kPiD* kPiD / 8, false},
    {"rw.implicit{'abs(x) + abs(y) + abs(z) - 1', min = {-2,-2,-2}, max = {2,2,2}}", {}, 4.0 / 3, true},
    {"rw.intersection{rw.sphere{center = {0,0,0.5}}, rw.sphere{center = {0,0,-0.5}}}",
     {},
     5 * kPiD / 12,
     true},
    {"rw.difference{" + kCubeMesh + ", rw.cylinder{from = {0,-1,0}, to = {0,1,0}, radius = 0.5}}",
     {0.75, 0, 0},
     8 - kPiD / 2,
     false},
};

struct Pose {
  double scale, distance;

  Transform transform() const {
    return Transform::translation(Vec3d{0.48, 0.6, -0.64} * (scale * distance)) *
           Transform::euler_rotation({10, 20, 5}) * Transform::scaling(Vec3d{-1, 0.5, 2} * scale);
  }
};

/// Specks at the origin keep a far shape far, however the world is recentred.
CompiledWorld posed(const std::string& shape, Pose pose) {
  Node root{.children = {std::make_shared<Node>(
                Node{.transform = pose.transform(), .children = {lua_scene(shape).root}})}};
  const NodePtr speck =
      std::make_shared<Node>(Node{.transform = Transform::scaling(Vec3d::all(1e-3)), .shape = Sphere{}});
  if (pose.distance > 0) root.children.insert(root.children.end(), 2, speck);
  return compile({.root = std::make_shared<Node>(root)});
}

constexpr std::array kPoses{Pose{1, 0}, Pose{1e-6, 0}, Pose{1e6, 0}, Pose{1, 1e3}};

TEST(Shapes, RaysFromInsideNeverEscapeAndSpawnedRaysNeverHitTheirOwnSurface) {
  Random random(11);
  for (const Solid& solid : kSolids) {
    for (const Pose pose : kPoses) {
      SCOPED_TRACE(fmt::format("{} at scale {} and distance {}", solid.lua, pose.scale, pose.distance));
      const CompiledWorld compiled = posed(solid.lua, pose);
      TraceContext tracing(compiled.world);
      Tracer tracer(tracing);
      std::vector<Ray> rays(1500);
      for (Ray& ray : rays) {
        const Vec3d origin = pose.transform().point(solid.inside + random_direction(random) * 0.1);
        ray = {to_float(origin - compiled.world.origin), kInfinity, to_float(random_direction(random))};
      }
      const std::span<const Hit> hits = tracer.nearest(rays);
      std::vector<Ray> outwards;
      std::vector<Ray> inwards;
      for (size_t i = 0; i < rays.size(); ++i) {
        ASSERT_TRUE(hits[i].found());
        const SurfacePoint surface = tracer.surface(rays[i], hits[i]);
        ASSERT_GT(dot(surface.normal, rays[i].direction), 0);
        const Vec3f direction = to_float(random_direction(random));
        (dot(direction, surface.normal) > 0 ? outwards : inwards).push_back(surface.ray_through(direction));
      }
      // Meeting its own surface again, a ray would cross it the wrong way.
      for (const auto& [spawned, leaves] : {std::pair{&outwards, false}, {&inwards, true}}) {
        const std::span<const Hit> next = tracer.nearest(*spawned);
        for (size_t i = 0; i < next.size(); ++i) {
          const Ray& ray = (*spawned)[i];
          if (next[i].found()) {
            EXPECT_EQ(dot(tracer.surface(ray, next[i]).normal, ray.direction) > 0, leaves);
          }
          // Far out, a start may be rounded across a neighbouring face.
          if (leaves ? pose.distance == 0 : solid.convex) {
            EXPECT_EQ(next[i].found(), leaves);
          }
        }
      }
    }
  }
}

TEST(Shapes, EveryTraversalAgreesWithTryingEachShapeInTurn) {
  std::string shapes =
      "rw.disk{radius = 1, inner_radius = 0.5}, rw.quad{corner = {0,0,0}, u = {1,0,0}, v = {1,1,0}},";
  for (const Solid& solid : kSolids) shapes += solid.lua + ",";
  const Scene scene = lua_scene(
      "(function() local all = {} for i, shape in ipairs{" + shapes +
      "} do all[i] = rw.group{shape, rotate = {i, 9 * i, 0}, translate = {i % 3, i % 4, i % 5}} end "
      "local set = rw.group(all) return {set, rw.group{set, scale = {1, -2, 1}, translate = {3, 0, 0}}} "
      "end)()");
  const CompiledWorld compiled = compile(scene);
  const Geometry& geometry = compiled.world.geometry;
  ASSERT_EQ(geometry.instances.size(), 2U);
  Random random(5);
  std::vector<Ray> rays(1000);
  for (Ray& ray : rays)
    ray = {to_float(random_direction(random) * 5.0), 9, to_float(random_direction(random))};
  for (const Traversal& traversal : supported_traversals()) {
    std::vector<Hit> hits(rays.size());
    std::vector<Hit> coherent(rays.size());
    std::vector<Hit> blocked(rays.size());
    traversal.nearest(geometry, rays, hits);
    traversal.nearest_coherent(geometry, rays, coherent);
    traversal.any(geometry, rays, blocked);
    for (size_t i = 0; i < rays.size(); ++i) {
      float nearest = rays[i].t_max;
      for (uint32_t k = 0; k < 2 * (kSolids.size() + 2); ++k)
        nearest = distance_to_shape(geometry, k / 2, k % 2, rays[i], nearest);
      EXPECT_EQ(std::min(hits[i].t, rays[i].t_max), nearest);
      EXPECT_EQ(std::min(coherent[i].t, rays[i].t_max), nearest);
      EXPECT_EQ(blocked[i].found(), nearest < rays[i].t_max);
    }
  }
}

/// Negative for a miss.
double distance_along(const std::string& shape, Vec3d origin, Vec3d direction) {
  const QueryHit hit = RayCaster(lua_scene(shape)).cast(std::array{QueryRay{origin, direction}}).front();
  return hit.found() ? hit.t : -1;
}

TEST(Shapes, RootsStayRightWhereTheTextbookFormulaFails) {
  EXPECT_NEAR(distance_along("rw.sphere{}", {0.6, 0, 1e6}, {0, 0, -1}), 1e6 - 0.8, 0.04);
  EXPECT_NEAR(distance_along("rw.sphere{}", {1 - 0x1p-20, 0, 2}, {0, 0, -1}), 2 - std::sqrt(0x1p-19), 1e-6);
  // Parallel to the cone's side, the equation is linear.
  EXPECT_NEAR(distance_along("rw.cone{from = {0,0,0}, to = {0,1,0}, radius = 1}", {-0.5, 1, 0}, {1, -1, 0}),
              0.25, 1e-7);
  EXPECT_NEAR(distance_along("rw.quadric{xx = 1e-18, y = -1, min = {-1,-1,-1}, max = {1,1,1}}", {0, -2, 0},
                             {0.25, 1, 0}),
              2, 1e-7);
  EXPECT_NEAR(distance_along("rw.torus{major = 1, minor = 1e-6}", {0, 0, 0}, {1, 0, 0}), 1 - 1e-6, 1e-7);
  EXPECT_NEAR(distance_along("rw.torus{major = 1, minor = 2}", {0, 0, 0}, {0, 1, 0}), std::sqrt(3), 1e-6);
}

TEST(Implicit, MissesNoThinFeatureAndEndsOnAFormulaThatNeverSettles) {
  const auto along_x = [](const std::string& formula) {
    return distance_along("rw.implicit{'" + formula + "', min = {-1,-1,-1}, max = {1,1,1}}", {-3, 0.25, 0},
                          {1, 0, 0});
  };
  EXPECT_NEAR(along_x("(x - 0.3)^2 - 1e-12"), 3.3 - 1e-6, 3e-7);
  EXPECT_NEAR(along_x("cos(40 * (x + 1)) + 0.9999"), 2 + std::acos(-0.9999) / 40, 1e-6);
  EXPECT_NEAR(along_x("0.5 - sqrt(x)"), 3.25, 1e-6);
  EXPECT_EQ(along_x("x*x*x - x*x*x + 1e-30"), -1);
}

TEST(Formula, HasLuasPrecedenceAndExactDerivatives) {
  const auto at_two = [](const char* text) {
    return evaluate<double>(parse_formula(text), {{{2, 1}, {3, 0}, {4, 0}}});
  };
  EXPECT_EQ(at_two("-x^2 + 2^3^2 - y - z / x / 2").value, 504);
  EXPECT_EQ(at_two("(-x)^-2").slope, -0.25);
  EXPECT_EQ(at_two("min(z, y, x) = max(1, -x)").value, 1);
  EXPECT_NEAR(at_two("x^x").slope, 4 * (std::log(2) + 1), 1e-14);
  EXPECT_NEAR(at_two("sin(x) * exp(x) / sqrt(x)").slope,
              std::exp(2) / std::sqrt(2) * (std::cos(2) + 0.75 * std::sin(2)), 1e-14);
  EXPECT_THAT(error_message([] { parse_formula("2x"); }), testing::HasSubstr("character 2"));
  EXPECT_THAT(error_message([] { parse_formula(std::string(100'000, '(')); }), testing::HasSubstr("limit"));
}

TEST(Csg, FlushFacesLeaveNoSkinAndNoGap) {
  const std::string plate = "rw.group{" + kCubeMesh + ", scale = {1, 0.1 + 0.2, 1}}";
  const std::string drilled =
      "rw.difference{" + plate +
      ", rw.cylinder{from = {0,-0.3,0}, to = {0,0.3,0}, radius = 0.5}, rotate = {3,0,4}}";
  EXPECT_EQ(distance_along(drilled, {0.1, 2, 0}, {0, -1, 0.01}), -1);
  const std::string stack =
      "rw.union{rw.box{min = {0,0,0}, max = {1,0.3,1}}, rw.box{min = {0,0.1 + 0.2,0}, max = {1,1,1}}}";
  EXPECT_NEAR(distance_along(stack, {0.5, 0.1, 0.5}, {0, 1, 0}), 0.9, 1e-6);
}

TEST(Csg, FindsItsWayPastMoreCrossingsThanItHasRoomFor) {
  const std::string comb =
      "(function() local t = {} for i = 1, 100 do t[i] = rw.box{min = {i,0,0}, max = {i + 0.5,1,1}} end "
      "return rw.union(t) end)()";
  EXPECT_NEAR(distance_along("rw.difference{" + comb + ", rw.box{min = {0,-1,-1}, max = {90.25,2,2}}}",
                             {0, 0.5, 0.5}, {1, 0, 0}),
              90.25, 1e-5);
}

TEST(Measure, FindsEachSolidsVolumeUnderAMirroredStretch) {
  for (const Solid& solid : kSolids) {
    const Measurement found =
        measure(lua_scene("rw.group{" + solid.lua + ", scale = {-2, 1, 3}, rotate = {20, 30, 0}}"), {}, 2e-3);
    EXPECT_NEAR(found.volume, 6 * solid.volume, 4 * found.standard_error) << solid.lua;
    EXPECT_LT(found.standard_error, 2e-3 * found.volume);
  }
}

TEST(Measure, TwoStandardErrorsHoldTheTruthNineteenTimesInTwenty) {
  constexpr int kTrials = 200;
  const Scene cone = lua_scene("rw.cone{from = {0,0,0}, to = {0,3,0}, radius = 1}");
  int held = 0;
  int held_if_biased = 0;
  for (uint32_t seed = 0; seed < kTrials; ++seed) {
    const Measurement found = measure(cone, {}, 1, seed);
    held += static_cast<int>(std::abs(found.volume - kPiD) < 2 * found.standard_error);
    held_if_biased += static_cast<int>(std::abs(found.volume * 1.003 - kPiD) < 2 * found.standard_error);
  }
  // Three standard deviations of the binomial, either way.
  EXPECT_NEAR(held, 0.95 * kTrials, 9.3);
  EXPECT_LT(held_if_biased, 0.95 * kTrials - 9.3);
}

TEST(Measure, CountsOverlapOnceAndFindsTheCentreOfMassOfFarFlungParts) {
  const Measurement found =
      measure(lua_scene("rw.sphere{}, rw.sphere{center = {1,0,0}}, rw.sphere{center = {0,1e4,0}}"), {}, 1e-3);
  const double pair = 9 * kPiD / 4;
  EXPECT_NEAR(found.volume, pair + 4 * kPiD / 3, 4 * found.standard_error);
  EXPECT_NEAR(found.center_of_mass.x, 0.5 * pair / found.volume, 0.002);
}

TEST(Measure, SaysWhatIsOpen) {
  EXPECT_THAT(error_message([] {
                measure(lua_scene("rw.mesh{vertices = {{0,0,0}, {1,0,0}, {0,1,0}}, faces = {{1,2,3}}}"), {},
                        1);
              }),
              testing::HasSubstr("a mesh is open"));
  std::string warning;
  measure(
      lua_scene("rw.sphere{}, rw.disk{radius = 9}"), [&](const std::string& text) { warning = text; }, 1);
  EXPECT_THAT(warning, testing::HasSubstr("1 open shape is left out"));
}

TEST(Survey, FindsTheAreaOfSpecksFarApart) {
  EXPECT_NEAR(
      survey(lua_scene("rw.sphere{radius = 0.01}, rw.sphere{center = {100,0,0}, radius = 0.01}")).area,
      8e-4 * kPiD, 1e-5);
}

TEST(Survey, FindsTheOutlineAndAreaOfAShapeThatFillsLittleOfItsBox) {
  const Statistics facts =
      survey(lua_scene("rw.quadric{xx = 1, yy = 1, zz = 1, c = -1, min = {-9,-9,-9}, max = {9,9,9}}"));
  EXPECT_NEAR(facts.bounds.lower.y, -1, 1e-3);
  EXPECT_NEAR(facts.area, 4 * kPiD, 0.02);
}

}  // namespace
}  // namespace raywright
