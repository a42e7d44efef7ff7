#include "kernel/shapes/curve.h"

#include <gtest/gtest.h>

#include "compile/compile.h"
#include "compile/curve.h"
#include "kernel/bvh/cpu/traversal.h"
#include "kernel/shapes/shape.h"
#include "kernel/shapes/shape_surface.h"
#include "math/random.h"
#include "query/measure.h"
#include "scene/extent.h"

namespace raywright {
namespace {

using Controls = std::vector<Curve::Control>;

Curve bezier_curve(const Controls& controls) {
  Curve curve{static_cast<int>(controls.size()) - 1, controls, std::vector<double>(controls.size(), 0)};
  curve.knots.resize(2 * controls.size(), 1);
  return curve;
}

Curve uniform_curve(int degree, const Controls& controls) {
  Curve curve{degree, controls, {}};
  while (curve.knots.size() <= controls.size() + static_cast<size_t>(degree))
    curve.knots.push_back(static_cast<double>(curve.knots.size()));
  return curve;
}

/// The unit circle around y.
Curve ring_curve(double radius) {
  Curve curve{2, {}, {0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4}};
  for (int i = 0; i < 9; ++i) {
    const double angle = radians(45.0 * i);
    curve.controls.push_back({{std::round(std::cos(angle)), 0, std::round(std::sin(angle))},
                              radius,
                              i % 2 == 0 ? 1 : std::sqrt(0.5)});
  }
  return curve;
}

Curve rod_curve(double radius) {
  return bezier_curve({{{0, 0, 0}, radius}, {{1, 0, 0}, radius}, {{2, 0, 0}, radius}, {{3, 0, 0}, radius}});
}

Curve spring_curve() {
  Controls controls;
  for (int i = 0; i < 80; ++i) controls.push_back({{std::cos(1.1 * i), 0.06 * i, std::sin(1.1 * i)}, 0.1});
  return uniform_curve(3, controls);
}

Vec3d point_in_cube(Random& random) {
  return {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
}

std::vector<Curve> awkward_curves() {
  std::vector<Curve> curves{
      rod_curve(0.25),
      rod_curve(5),
      ring_curve(0.1),
      ring_curve(1.2),
      spring_curve(),
      bezier_curve({{{0, 0, 0}, 0.3}, {{0, 1, 0}, 0.2}, {{0.5, 2, 0}, 0.1}, {{1, 2, 1}, 0}}),
      bezier_curve({{{0, 0, 0}, 0.1}, {{2, 2, 0}, 0.1}, {{0, 2, 0}, 0.1}, {{2, 0, 0}, 0.1}}),  // a cusp
      bezier_curve({{{0, 0, 0}, 0.2}, {{0, 0, 0}, 0.2}, {{1, 1, 0}, 0.2}, {{1, 1, 0}, 0.2}}),
      bezier_curve({{{1, 2, 3}, 0.1}, {{1, 2, 3}, 0.9}, {{1, 2, 3}, 0.2}}),
      bezier_curve({{{0, 0, 0}, 0}, {{0.2, 0, 0}, 2}, {{1, 0, 0}, 0}}),
      uniform_curve(
          1, {{{0, 0, 0}, 0.2}, {{1, 0, 0}, 0.2}, {{1, 0, 0}, 0.2}, {{1, 1, 0}, 0.1}, {{0, 0, 0}, 0.2}})};
  Random random(1);
  for (int degree = 2; degree <= 5; ++degree) {
    for (const double radius : {0.01, 0.4}) {
      Controls controls(7);
      for (Curve::Control& control : controls) {
        control = {point_in_cube(random) * 2.0, radius * random.between(0.3, 1),
                   degree == 3 ? 1 : random.between(0.3, 3)};
      }
      Curve& curve = curves.emplace_back(uniform_curve(degree, controls));
      for (double& knot : curve.knots) knot += random.between(0, 0.9);
    }
  }
  return curves;
}

/// The curve by its definition: Cox's basis functions, and a ball at every parameter.
class BallOracle {
 public:
  explicit BallOracle(const Curve& curve) : curve_(curve) {
    for (size_t i = 0; i <= steps_; ++i)
      balls_.push_back(at(static_cast<double>(i) / static_cast<double>(steps_)));
  }

  const std::vector<Ball>& balls() const { return balls_; }

  Ball at(double share) const {
    const std::vector<double>& knots = curve_.knots;
    const double last = knots[curve_.controls.size()];
    const double u =
        std::min(mix(knots[curve_.degree], last, std::max(share, 0.0)), std::nextafter(last, -1));
    const auto end = static_cast<size_t>(std::ranges::upper_bound(knots, u) - knots.begin());
    Ball sum;
    double total = 0;
    for (size_t i = end - 1 - curve_.degree; i < end; ++i) {
      const auto& [point, radius, weight] = curve_.controls[i];
      const double blend = weight * basis(i, curve_.degree, u);
      sum = sum + Ball{point, radius} * blend;
      total += blend;
    }
    return sum * (1 / total);
  }

  /// How far the point is outside the nearest ball; negative inside.
  double gap(Vec3d point) const {
    const auto gap_to = [&](const Ball& ball) { return length(point - ball.center) - ball.radius; };
    std::vector<double> gaps(balls_.size());
    std::ranges::transform(balls_, gaps.begin(), gap_to);
    double least = std::ranges::min(gaps);
    for (size_t i = 0; i <= steps_; ++i) {
      if (gaps[i] > least + 0.05 || (i > 0 && gaps[i - 1] <= gaps[i]) ||
          (i < steps_ && gaps[i + 1] < gaps[i]))
        continue;
      double share = static_cast<double>(i) / static_cast<double>(steps_);
      double best = gaps[i];
      for (int halvings = 1; halvings < 24; ++halvings) {
        const double step = std::ldexp(1 / static_cast<double>(steps_), -halvings);
        for (const double tried : {share - step, share + step}) {
          if (const double found = gap_to(at(tried)); found < best)
            std::tie(best, share) = std::pair(found, tried);
        }
      }
      least = std::min(least, best);
    }
    return least;
  }

 private:
  double basis(size_t i, size_t degree, double u) const {
    const std::vector<double>& knots = curve_.knots;
    if (u < knots[i] || u >= knots[i + degree + 1]) return 0;
    if (degree == 0) return 1;
    const auto ramp = [&](size_t j) {
      return knots[j + degree] > knots[j] ? (u - knots[j]) / (knots[j + degree] - knots[j]) : 0;
    };
    return ramp(i) * basis(i, degree - 1, u) + (1 - ramp(i + 1)) * basis(i + 1, degree - 1, u);
  }

  const Curve& curve_;
  size_t steps_ = 600;
  std::vector<Ball> balls_;
};

std::vector<Crossing> crossings_along(const CurveView& view, const Line& line,
                                      double t_min = -kInfinityOf<double>) {
  std::vector<Crossing> room(100);
  CrossingList list(room, t_min, kInfinityOf<double>);
  find_crossings(&view, line, list);
  room.resize(list.found().size());
  return room;
}

Scene scene_of_curve(const Curve& curve, const Transform& transform = {}) {
  return {.root = std::make_shared<Node>(
              Node{.transform = transform, .shape = std::make_shared<const Curve>(curve)})};
}

TEST(Curve, CrossingsBoundTheUnionOfItsBalls) {
  Random random(2);
  for (int number = 0; const Curve& curve : awkward_curves()) {
    SCOPED_TRACE(number++);
    const BallOracle oracle(curve);
    Storage storage;
    const CurveView& view = compile_curve(curve, storage);
    const bool exact = curve.degree <= 3 && curve.controls[0].weight == curve.controls[1].weight;
    const double tolerance = exact ? 1e-8 : 1e-4 * curve.controls[0].radius + 1e-4 * curve.controls[3].radius;
    for (int i = 0; i < 60; ++i) {
      // A third of the lines run along the tube, and a third nearly so.
      const double share = random.between(0, 0.999);
      const Ball ball = oracle.at(share);
      const Vec3d along = oracle.at(share + 1e-3).center - ball.center;
      const Vec3d direction = i % 3 == 0 || length(along) < 1e-9
                                  ? point_in_cube(random)
                                  : normalize(along) + point_in_cube(random) * (0.1 * (i % 3 - 1));
      const Line line{ball.center + point_in_cube(random) * ball.radius, direction};
      const std::vector<Crossing> crossings = crossings_along(view, line);
      ASSERT_EQ(crossings.size() % 2, 0U);
      for (size_t j = 0; j < crossings.size(); ++j) {
        ASSERT_EQ(crossings[j].entering, j % 2 == 0);
        const Vec3d point = line.at(crossings[j].t);
        ASSERT_NEAR(oracle.gap(point), 0, tolerance);
        const Vec3d normal = normalize(local_surface(&view, point, crossings[j].face).normal);
        ASSERT_EQ(dot(normal, direction) < 0, crossings[j].entering);
        ASSERT_NEAR(oracle.gap(point + normal * 1e-6) - oracle.gap(point), 1e-6, exact ? 1e-8 : 1e-7);
      }
      for (int j = 0; j < 6; ++j) {
        const double t = random.between(-1, 1) * (j < 3 ? ball.radius : 2);
        const bool inside =
            std::ranges::count_if(crossings, [&](const Crossing& c) { return c.t < t; }) % 2 == 1;
        ASSERT_LT(oracle.gap(line.at(t)) * (inside ? 1 : -1), tolerance);
      }
    }
  }
}

TEST(Curve, ALineOnTheAxisMeetsOnlyTheRoundEnds) {
  Storage storage;
  const auto crossings = crossings_along(compile_curve(rod_curve(0.25), storage), {{-1, 0, 0}, {2, 0, 0}});
  ASSERT_EQ(crossings.size(), 2U);
  EXPECT_DOUBLE_EQ(crossings[0].t, 0.375);
  EXPECT_DOUBLE_EQ(crossings[1].t, 2.125);
}

TEST(Curve, ALineMayCrossItManyTimes) {
  Controls zigzag;
  for (int i = 0; i <= 40; ++i) zigzag.push_back({{40.0 - i, i % 2 == 0 ? -1.0 : 1.0, 0}, 0.1});
  Storage storage;
  const auto crossings =
      crossings_along(compile_curve(uniform_curve(1, zigzag), storage), {{0, 0, 0}, {1, 0, 0}}, 0.5);
  ASSERT_EQ(crossings.size(), 79U);
  for (size_t i = 1; i < crossings.size(); i += 2)
    EXPECT_NEAR(crossings[i].t, static_cast<double>(i) / 2 + 1 - 0.05 * std::sqrt(5), 1e-12);
}

TEST(Curve, TextureCoordinatesRunAlongAndAroundWithoutJumps) {
  Storage storage;
  const CurveView& ring = compile_curve(ring_curve(0.1), storage);
  const auto uv_at = [&](double degrees, double around) {
    const Vec3d center{std::cos(radians(degrees)), 0, std::sin(radians(degrees))};
    const Line line{center, center * std::cos(radians(around)) + Vec3d{0, std::sin(radians(around)), 0}};
    const Crossing exit = crossings_along(ring, line, 0).at(0);
    return local_surface(&ring, line.at(exit.t), exit.face).uv;
  };
  const float seam = uv_at(45, 0).y;
  for (int i = 1; i < 8; ++i) {
    const Vec2f uv = uv_at(45.0 * i, 36.0 * i);
    EXPECT_NEAR(uv.x, i / 8.0, 1e-3);
    EXPECT_NEAR(std::abs(std::remainder(uv.y - seam, 1.0)), std::abs(std::remainder(i / 10.0, 1.0)), 1e-3);
  }
}

TEST(Curve, ReachesAsFarAsItsBallsAndNoFarther) {
  Random random(3);
  for (const Curve& curve : awkward_curves()) {
    const BallOracle oracle(curve);
    Outline outline(scene_of_curve(curve).root);
    for (int i = 0; i < 10; ++i) {
      const Vec3d direction = normalize(point_in_cube(random));
      double reach = -kInfinityOf<double>;
      for (const Ball& ball : oracle.balls())
        reach = std::max(reach, dot(ball.center, direction) + ball.radius);
      EXPECT_NEAR(outline.reach(direction), reach + 1e-3, 1.1e-3);
    }
  }
}

TEST(Curve, HasTheVolumeOfItsClosedForm) {
  constexpr double kHalfTurn = std::numbers::pi;
  for (const auto& [curve, volume] : {std::pair(ring_curve(0.3), 2 * square(kHalfTurn * 0.3)),
                                      std::pair(rod_curve(0.5), kHalfTurn * (0.75 + 1.0 / 6))}) {
    EXPECT_NEAR(measure(scene_of_curve(curve), {}, 0.002).volume, volume, 0.006 * volume);
  }
}

/// Follows a ray straight through every wall. It starts inside, so it must leave, enter and leave by turns.
void expect_walls_by_turns(const World& world, Ray ray) {
  for (int walls = 0;; ++walls) {
    Hit hit;
    (walls % 4 < 2 ? best_traversal().nearest : best_traversal().nearest_coherent)(world.geometry, {&ray, 1},
                                                                                   {&hit, 1});
    const bool inside = walls % 2 == 0;
    ASSERT_TRUE(hit.found() || !inside) << "it escapes";
    const auto surface = shape_surface(world, 0, kNone, ray);
    ASSERT_EQ(hit.found(), surface.has_value());
    if (!surface) return;
    ASSERT_EQ(dot(surface->normal, ray.direction) > 0, inside);
    ray = surface->ray_through(ray.direction);
  }
}

TEST(Curve, RaysMeetEachWallOnceAtAnyScaleAndPlace) {
  Random random(4);
  for (int number = 0; const Curve& original : awkward_curves()) {
    const BallOracle oracle(original);
    for (const auto& [scale, distance] : {std::pair(1e-6, 0.0), {1.0, 0.0}, {1e6, 0.0}, {1.0, 1e7}}) {
      SCOPED_TRACE(testing::Message()
                   << "curve " << number << ", scale " << scale << ", distance " << distance);
      const Transform own =
          Transform::translation(Vec3d::all(distance)) * Transform::scaling(Vec3d::all(scale));
      const Transform placed = Transform::euler_rotation({10, 20, 30}) * Transform::scaling({-1, 2, 0.7});
      Curve curve = original;
      for (Curve::Control& control : curve.controls)
        control = {own.point(control.point), control.radius * scale, control.weight};
      const CompiledWorld compiled = compile(scene_of_curve(curve, placed));
      for (int i = 0; i < 100; ++i) {
        const Ball ball = oracle.at(random.between(0.01, 0.95));
        const Vec3d start = (placed * own).point(ball.center + point_in_cube(random) * (ball.radius / 2));
        expect_walls_by_turns(compiled.world, {to_float(start - compiled.world.origin), kInfinity,
                                               to_float(point_in_cube(random))});
      }
    }
    ++number;
  }
}

/// Hairs among triangles, as a group that is placed twice, and so instanced.
Scene furry_scene(const MeshPtr& mesh, const Transform& second_place, Random& random) {
  const auto tuft = std::make_shared<Node>(Node{.shape = mesh});
  for (int hair = 0; hair < 150; ++hair) {
    Controls controls(4, {point_in_cube(random), 0});
    for (Curve::Control& control : controls)
      control = {control.point + point_in_cube(random) * 0.5, random.between(0, 0.02)};
    tuft->children.push_back(
        scene_of_curve(bezier_curve(controls), Transform::scaling({1, random.between(-1, 1), 1})).root);
  }
  const auto moved = std::make_shared<Node>(Node{.transform = second_place, .children = {tuft}});
  return {.root = std::make_shared<Node>(Node{.children = {tuft, moved}})};
}

TEST(Curve, TreesAgreeWithTryingEveryHair) {
  Random random(5);
  const auto mesh = std::make_shared<Mesh>();
  std::vector<Vec3d> targets;
  while (targets.size() < 100) {
    const Vec3d middle = targets.emplace_back(point_in_cube(random));
    for (const Vec3d corner : {Vec3d{2, -1, 0}, Vec3d{-1, 2, 0}, Vec3d{-1, -1, 0}}) {
      mesh->corners.push_back(static_cast<uint32_t>(mesh->positions.size()));
      mesh->positions.push_back(middle + corner * 0.02);
    }
  }
  const Transform second = Transform::translation({1, 0, 0}) * Transform::euler_rotation({20, 30, 40}) *
                           Transform::scaling({1, -2, 1});
  const CompiledWorld compiled = compile(furry_scene(mesh, second, random));
  const Geometry& geometry = compiled.world.geometry;
  ASSERT_EQ(geometry.instances.size(), 2U);

  // Each ray meets a triangle at t = 1, unless something comes first.
  std::vector<Ray> rays;
  std::vector<float> to_hairs(2000, kInfinity);
  for (float& nearest : to_hairs) {
    const Vec3d own_target = targets[random.bits() % targets.size()];
    const Vec3d target = rays.size() % 2 == 0 ? own_target : second.point(own_target);
    const Vec3d from = point_in_cube(random) * (rays.size() < 1000 ? 0.01 : 2) + Vec3d{0, 0, 2};
    rays.push_back({to_float(from - compiled.world.origin), kInfinity, to_float(target - from)});
    for (uint32_t i = 0; i < 300; ++i)
      nearest = distance_to_shape(geometry, i / 2, i % 2, rays.back(), nearest);
  }
  EXPECT_GT(std::ranges::count_if(to_hairs, [](float t) { return t < 1; }), 200);
  for (const Traversal& traversal : supported_traversals()) {
    for (const auto trace : {traversal.nearest, traversal.nearest_coherent}) {
      std::vector<Hit> hits(rays.size());
      trace(geometry, rays, hits);
      for (size_t i = 0; i < rays.size(); ++i) {
        ASSERT_LE(hits[i].t, std::min(to_hairs[i], 1.001F));
        ASSERT_EQ(hits[i].t == to_hairs[i], hits[i].leaf.kind() == NodeRef::kShape);
      }
    }
    std::vector<Ray> shadows = rays;
    for (size_t i = 0; i < rays.size(); ++i) shadows[i].t_max = to_hairs[i] * 1.001F;
    std::vector<Hit> blocked(rays.size());
    traversal.any(geometry, shadows, blocked);
    EXPECT_TRUE(std::ranges::all_of(blocked, &Hit::found));
  }
}

}  // namespace
}  // namespace raywright
