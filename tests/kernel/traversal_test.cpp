#include "kernel/bvh/cpu/traversal.h"

#include <gtest/gtest.h>

#include "compile/tables.h"
#include "support/brute_force.h"
#include "support/device_rays.h"
#include "support/host_device.h"
#include "support/triangle_soup.h"

namespace raywright {
namespace {

/// A BVH over one soup as it is, and over instances of another.
class TestWorld {
 public:
  explicit TestWorld(TriangleSoup flat, TriangleSoup shared = {},
                     const std::vector<Transform>& placements = {}, double rays = 0)
      : flat_(std::move(flat)), shared_(std::move(shared)) {
    BvhTriangles mesh = shared_.as_part(0);
    const Bvh bvh = build_bvh({&mesh, 1}, {}, block_);
    std::vector<BvhItem> items;
    for (const Transform& to_world : placements) {
      items.push_back(
          {round_outwards(to_world.bounds({to_double(bvh.bounds.lower), to_double(bvh.bounds.upper)})),
           NodeRef::to(NodeRef::kInstance, static_cast<uint32_t>(instances_.size()))});
      instances_.push_back({to_world.inverse(), bvh.root, 0, {}, to_world});
    }
    mesh = flat_.as_part(0);
    const NodeRef root = build_bvh({&mesh, 1}, items, block_, {}, rays).root;
    geometry_ = {block_.data(), root, instances_};
  }

  const Geometry& geometry() const { return geometry_; }
  size_t bytes() const { return block_.size(); }

  DeviceWorld copy_to(Device& device) const {
    DeviceWorld copy(device);
    copy.copy_shapes({.geometry = geometry_, .tables = &shared_tables()}, {block_.data(), block_.size()});
    return copy;
  }

  std::array<Vec3d, 3> corners(const Hit& hit) const {
    return corners(hit.instance, geometry_.leaf(hit.leaf).triangle.at(hit.lane));
  }

  std::vector<std::array<Vec3d, 3>> all_triangles() const {
    std::vector<std::array<Vec3d, 3>> all;
    for (size_t i = 0; i < flat_.triangles.size(); ++i) all.push_back(corners(kNone, i));
    for (uint32_t instance = 0; instance < instances_.size(); ++instance) {
      for (size_t i = 0; i < shared_.triangles.size(); ++i) all.push_back(corners(instance, i));
    }
    return all;
  }

 private:
  std::array<Vec3d, 3> corners(uint32_t instance, size_t triangle) const {
    const auto corner = [&](int which) {
      if (instance == kNone) return to_double(flat_.corner(triangle, which));
      return instances_.at(instance).to_world.point(to_double(shared_.corner(triangle, which)));
    };
    return {corner(0), corner(1), corner(2)};
  }

  TriangleSoup flat_, shared_;
  std::vector<Instance> instances_;
  LargeBlock block_;
  Geometry geometry_;
};

/// What one routine of one traversal said. Where it only says whether there is a hit, `hits` is empty.
struct Answers {
  std::string routine;
  std::vector<uint8_t> blocked;
  std::vector<Hit> hits{};

  size_t miss_count() const { return static_cast<size_t>(std::ranges::count(blocked, 0)); }
};

std::vector<Answers> trace_every_way(const TestWorld& world, std::span<const Ray> rays) {
  std::vector<Answers> all;
  for (const Traversal& traversal : supported_traversals()) {
    const std::string name(traversal.name);
    // The buffers start out with nonsense, to show up an answer that is not written.
    std::vector<Hit> some(rays.size(), Hit{-1, {0}});
    traversal.any(world.geometry(), rays, some);
    all.push_back({name + " any", {}});
    for (const Hit& hit : some) all.back().blocked.push_back(hit.found() ? 1 : 0);
    for (const bool coherent : {false, true}) {
      Answers answers{name + (coherent ? " nearest_coherent" : " nearest"), {}, {rays.size(), Hit{-1, {0}}}};
      (coherent ? traversal.nearest_coherent : traversal.nearest)(world.geometry(), rays, answers.hits);
      for (const Hit& hit : answers.hits) answers.blocked.push_back(hit.found() ? 1 : 0);
      all.push_back(std::move(answers));
    }
  }
  const DeviceWorld copy = world.copy_to(test_device());
  DeviceRays on_device(test_device(), copy, rays);
  all.push_back({"card occluded", on_device.occluded()});
  Answers& nearest = all.emplace_back(Answers{"card nearest", {}, on_device.nearest()});
  for (const Hit& hit : nearest.hits) nearest.blocked.push_back(hit.found() ? 1 : 0);
  return all;
}

/// For worlds a few units across. Returns how many rays certainly hit.
size_t expect_as_brute_force(const TestWorld& world, std::span<const Ray> rays) {
  constexpr double kError = 4e-6;
  const auto triangles = world.all_triangles();
  const std::vector<Answers> all = trace_every_way(world, rays);
  size_t certain_hits = 0;
  for (size_t i = 0; i < rays.size() && !testing::Test::HasFailure(); ++i) {
    double farthest_allowed = kInfinity;
    bool may_hit = false;
    for (const auto& triangle : triangles) {
      const TrueCrossing crossing = crossing_of(rays[i], triangle, kError);
      may_hit = may_hit || crossing.is_possible;
      if (crossing.is_certain) farthest_allowed = std::min(farthest_allowed, crossing.t + crossing.t_error);
    }
    const bool must_hit = farthest_allowed < kInfinity;
    certain_hits += must_hit ? 1 : 0;
    for (const Answers& answers : all) {
      SCOPED_TRACE(answers.routine + ", ray " + std::to_string(i));
      EXPECT_TRUE(answers.blocked[i] == must_hit || answers.blocked[i] == may_hit);
      if (answers.hits.empty()) continue;
      const Hit& hit = answers.hits[i];
      if (!hit.found()) {
        EXPECT_EQ(hit.t, kInfinity);
        continue;
      }
      const TrueCrossing crossing = crossing_of(rays[i], world.corners(hit), kError);
      EXPECT_TRUE(crossing.is_possible);
      EXPECT_NEAR(hit.t, crossing.t, crossing.t_error);
      EXPECT_LE(hit.t, farthest_allowed);
    }
  }
  return certain_hits;
}

/// Of lengths from 1e-6 to 1e6. Some have components of zero, of either sign, and some end early.
std::vector<Ray> scattered_rays(int count) {
  Random random(7);
  std::vector<Ray> rays;
  for (int i = 0; i < count; ++i) {
    Vec3d direction = random_point(random);
    for (int zeros = 0; zeros < i % 4 - 1; ++zeros) direction[(i + zeros) % 3] *= 0.0;
    const double size = std::pow(10, random.between(-6, 6));
    const float t_max = i % 5 < 2 ? static_cast<float>(random.between(0, 1.5) / size) : kInfinity;
    rays.push_back({to_float(random_point(random) * 1.2), t_max, to_float(normalize(direction) * size)});
  }
  return rays;
}

/// Bundles of 64, from narrow to wide: from a point, from a lens, or parallel. Some straddle an axis.
std::vector<Ray> bundled_rays(int bundles) {
  Random random(8);
  std::vector<Ray> rays;
  for (int bundle = 0; bundle < bundles; ++bundle) {
    Vec3d origin = random_point(random) * 2.0;
    Vec3d direction = random_point(random) * 0.5 - origin;
    if (bundle % 4 == 0) {
      origin = {origin.x / 2, origin.y / 2, 2};
      direction = {0, 0, -1};
    }
    const double spread = std::pow(10, random.between(-2.5, -0.5));
    for (int i = 0; i < 64; ++i) {
      const Vec3d from = origin + random_point(random) * (bundle % 3 == 0 ? 0 : spread);
      const Vec3d towards = direction + random_point(random) * (bundle % 3 == 1 ? 0 : spread);
      rays.push_back({to_float(from), i % 7 == 0 ? 0.9F : kInfinity, to_float(towards)});
    }
  }
  return rays;
}

TestWorld world_with_instances() {
  const auto placed = [](Vec3d offset, Vec3d degrees, Vec3d scale) {
    return Transform::translation(offset) * Transform::euler_rotation(degrees) * Transform::scaling(scale);
  };
  return TestWorld(
      TriangleSoup::scattered(150, 0.3, 1), TriangleSoup::scattered(120, 0.4, 2),
      {Transform{}, placed({0.3, 0, 0}, {}, {-1, 1, 1}), placed({0, 0.5, 0.2}, {20, 50, 70}, {0.3, 1.2, 0.6}),
       placed({-0.5, -0.5, 0}, {90, 10, 0}, {0.4, -0.4, 0.8})});
}

TEST(Traversal, AgreesWithBruteForce) {
  for (const TestWorld& world : {TestWorld(TriangleSoup::scattered(700, 0.3, 3)), world_with_instances()}) {
    for (const std::vector<Ray>& rays : {scattered_rays(1200), bundled_rays(24)}) {
      const size_t hits = expect_as_brute_force(world, rays);
      EXPECT_GT(hits, rays.size() / 4);
      EXPECT_LT(hits, rays.size() * 19 / 20);
    }
  }
}

/// So many that every spatial split repays its time.
constexpr double kEndlessRays = 1e15;

TEST(Traversal, AgreesWithBruteForceWhereTrianglesAreSplit) {
  TriangleSoup soup;
  Random random(3);
  for (int i = 0; i < 500; ++i) {
    const Vec3d start = random_point(random);
    soup.add(start - Vec3d::all(1), start - Vec3d::all(1) + random_point(random) * 0.1,
             start + Vec3d::all(1));
  }
  const TestWorld world(soup, {}, {}, kEndlessRays);
  ASSERT_GT(world.bytes(), 2 * TestWorld(soup).bytes());
  for (const std::vector<Ray>& rays : {scattered_rays(1200), bundled_rays(24)})
    EXPECT_GT(expect_as_brute_force(world, rays), rays.size() / 4);
}

TEST(Traversal, TakesBatchesOfAnySize) {
  const TestWorld world = world_with_instances();
  for (const size_t count : {0, 1, 7, 63, 65}) {
    expect_as_brute_force(world, std::span<const Ray>(scattered_rays(65)).first(count));
    expect_as_brute_force(world, std::span<const Ray>(bundled_rays(2)).first(count));
  }
}

TEST(Traversal, MissesInAnEmptyWorld) {
  EXPECT_EQ(expect_as_brute_force(TestWorld({}), scattered_rays(100)), 0U);
}

TEST(Traversal, MissesWithRaysThatMakeNoSenseAndSparesTheirNeighbours) {
  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  const TestWorld world = world_with_instances();
  const std::vector<Ray> sound = bundled_rays(8);
  std::vector<Ray> rays = sound;
  for (size_t i = 0; i < rays.size(); i += 2) {
    const int axis = static_cast<int>(i % 3);
    const float sign = i % 4 == 0 ? 1 : -1;
    switch (i / 2 % 9) {
      case 0: rays[i].origin[axis] = std::copysign(kNan, sign); break;
      case 1: rays[i].direction[axis] = std::copysign(kNan, sign); break;
      case 2: rays[i] = {Vec3f::all(kNan), kInfinity, Vec3f::all(kNan)}; break;
      case 3: rays[i].t_max = std::copysign(kNan, sign); break;
      case 4: rays[i].origin[axis] = sign * kInfinity; break;
      case 5: rays[i].direction[axis] = sign * kInfinity; break;
      case 6: rays[i].direction = {}; break;
      case 7: rays[i].t_max = sign > 0 ? 0 : -kInfinity; break;
      default: rays[i].t_max = -1;
    }
  }
  const std::vector<Answers> expected = trace_every_way(world, sound);
  const std::vector<Answers> all = trace_every_way(world, rays);
  for (size_t way = 0; way < all.size(); ++way) {
    for (size_t i = 0; i < rays.size(); ++i) {
      ASSERT_EQ(all[way].blocked[i], i % 2 == 0 ? 0 : expected[way].blocked[i])
          << all[way].routine << ", ray " << i;
    }
  }
}

TEST(Traversal, FindsEachStepOfTheDeepestTrees) {
  TriangleSoup soup;
  soup.add_progressions(1.1);
  const TestWorld world(soup, soup, {Transform::scaling({-1, -1, -1})});
  std::vector<Ray> rays;
  for (size_t i = 0; i < soup.triangles.size(); ++i) {
    const Vec3f center = (soup.corner(i, 0) + soup.corner(i, 1) + soup.corner(i, 2)) / 3.0F;
    for (const float side : {1.0F, -1.0F})
      rays.push_back({center * (0.95F * side), kInfinity, center * side});
  }
  for (const Answers& answers : trace_every_way(world, rays)) {
    EXPECT_EQ(answers.miss_count(), 0U) << answers.routine;
    for (const Hit& hit : answers.hits) ASSERT_NEAR(hit.t, 0.05, 1e-5) << answers.routine;
  }
}

/// The cube from -1 to 1 with `cells` squared quads a face, each corner moved by `shape`.
TriangleSoup closed_surface(int cells, Vec3d (*shape)(Vec3d)) {
  TriangleSoup soup;
  for (int face = 0; face < 6; ++face) {
    const auto corner = [&](int u, int v) {
      Vec3d point;
      point[face % 3] = face < 3 ? 1 : -1;
      point[(face + 1) % 3] = 2.0 * u / cells - 1;
      point[(face + 2) % 3] = 2.0 * v / cells - 1;
      return shape(point);
    };
    for (int u = 0; u < cells; ++u) {
      for (int v = 0; v < cells; ++v) {
        soup.add(corner(u, v), corner(u + 1, v), corner(u + 1, v + 1));
        soup.add(corner(u, v), corner(u + 1, v + 1), corner(u, v + 1));
      }
    }
  }
  return soup;
}

/// Aims at the vertices and edges of a convex surface around `center`: from well inside, and from so close
/// to the target that the triangles are far longer than the ray.
void expect_watertight(const TestWorld& world, Vec3d center, double closest) {
  Random random(9);
  const auto triangles = world.all_triangles();
  std::vector<Ray> rays;
  while (rays.size() < 8192) {
    const auto& corners = triangles[random.bits() % triangles.size()];
    const size_t edge = random.bits() % 3;
    const double along = random.next_double();
    const double nearness = std::pow(closest, random.next_double());
    const auto& other = triangles[random.bits() % triangles.size()];
    const Vec3d inside = mix(center, other[0], 0.8);
    for (const Vec3d target : {corners[edge], mix(corners[edge], corners[(edge + 1) % 3], along)}) {
      const Vec3f origin = to_float(mix(target, inside, nearness));
      rays.push_back({origin, kInfinity, to_float(target - to_double(origin))});
    }
  }
  for (const Answers& answers : trace_every_way(world, rays))
    EXPECT_EQ(answers.miss_count(), 0U) << answers.routine;
}

TEST(Traversal, IsWatertightAtAnyScaleAndPlace) {
  const TriangleSoup ball = closed_surface(6, [](Vec3d p) { return normalize(p); });
  const TriangleSoup box = closed_surface(4, [](Vec3d p) { return p; });
  const TriangleSoup rod = closed_surface(3, [](Vec3d p) { return p * Vec3d{100, 1, 2}; });
  for (const TriangleSoup* soup : {&ball, &box, &rod}) {
    for (const double scale : {1e-6, 1.0, 1e6}) {
      SCOPED_TRACE(testing::Message() << soup->triangles.size() << " triangles at scale " << scale);
      const Transform scaling = Transform::scaling(Vec3d::all(scale));
      expect_watertight(TestWorld(soup->transformed(scaling)), {}, 1e-3);
      const Transform tilted =
          Transform::euler_rotation({10, 20, 30}) * Transform::scaling({-1, 2, 1}) * scaling;
      expect_watertight(TestWorld({}, *soup, {tilted}), {}, 1e-2);
      const Vec3d far = Vec3d{148376, 1234, -223423} * (scale / 2);
      expect_watertight(TestWorld(soup->transformed(Transform::translation(far) * scaling)), far, 1);
    }
  }
}

TEST(Traversal, IsWatertightWhereTrianglesAreSplit) {
  const TriangleSoup rod = closed_surface(4, [](Vec3d p) { return p * Vec3d{100, 1, 2}; });
  for (const double scale : {1e-6, 1.0, 1e6}) {
    const TriangleSoup slanted =
        rod.transformed(Transform::euler_rotation({10, 40, 30}) * Transform::scaling(Vec3d::all(scale)));
    const TestWorld world(slanted, {}, {}, kEndlessRays);
    ASSERT_GT(world.bytes(), 2 * TestWorld(slanted).bytes());
    expect_watertight(world, {}, 1e-2);
  }
}

TEST(Traversal, IsWatertightWhereTrianglesAreFarLongerThanTheRay) {
  // Its long edges run along the z axis, where coordinates have no rounding error to hide behind.
  const TestWorld beam(closed_surface(8, [](Vec3d p) { return Vec3d{p.x + 1, p.y, p.z * 1000 + 100}; }));
  Random random(10);
  std::vector<Ray> rays;
  for (int i = 0; i < 20'000; ++i) {
    const double beside_edge = random.between(-1, 1) * std::pow(10, random.between(-8, -4));
    const Vec3d target{0, -1 + 0.25 * (i % 9) + beside_edge, 0};
    const Vec3d inside = random_point(random) + Vec3d{1.001, 0, 0};
    const Vec3f origin = to_float(mix(target, inside, std::pow(1e-3, random.next_double())));
    if (std::abs(origin.y) < 1) rays.push_back({origin, kInfinity, to_float(target - to_double(origin))});
  }
  for (const Answers& answers : trace_every_way(beam, rays))
    EXPECT_EQ(answers.miss_count(), 0U) << answers.routine;
}

}  // namespace
}  // namespace raywright
