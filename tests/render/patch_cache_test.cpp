#include <gtest/gtest.h>

#include "base/parallel.h"
#include "compile/subdivision/dicing.h"
#include "compile/subdivision/patches.h"
#include "compile/subdivision/refine.h"
#include "support/cages.h"
#include "support/rendering.h"
#include "support/shapes.h"

namespace raywright {
namespace {

Vec3d any_direction(Random& random) {
  return normalize(Vec3d{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)});
}

/// A lumpy surface, seen from so close to one corner that its triangles differ a hundredfold in size.
struct CloseUp {
  CloseUp(uint64_t seed, double scale, double distance, double pixel_angle = 0.03)
      : cage(std::make_shared<const Subdivision>(lumpy_cage(seed))),
        surface(*cage),
        placed(Transform::translation(Vec3d{0.48, 0.6, -0.64} * (scale * distance)) *
               Transform::euler_rotation({10, 20, 5}) * Transform::scaling(Vec3d{-1, 1.3, 0.9} * scale)),
        viewpoint{placed.point(surface.center() + LimitFace(surface, 7).position(0, {0, 0})), pixel_angle} {
    // The specks keep the world's origin where it is.
    const NodePtr speck = place(Sphere{}, {}, Transform::scaling(Vec3d::all(scale)));
    compiled = compile(
        {.root = distance > 0 ? group_of({speck, speck, place(cage, {}, placed)}) : place(cage, {}, placed)},
        viewpoint);
  }

  /// From inside, at each vertex and at a point of each edge.
  std::vector<Ray> rays_at_seams(Random& random) const {
    const Fineness& fineness = compiled.world.patches->sources[0].fineness;
    std::vector<Ray> rays;
    for (uint32_t number = 0; number < surface.face_count(); ++number) {
      LimitFace face(surface, number);
      const Dice dice = dice_fully(face, fineness);
      for (const auto [a, b, c] : dice.triangles) {
        for (const Vec3d target :
             {dice.positions[a], mix(dice.positions[b], dice.positions[c], random.next_double())}) {
          const Vec3f origin = to_float(placed.point(any_direction(random) * 0.2) - compiled.world.origin);
          const Vec3d end = placed.point(surface.center() + target) - compiled.world.origin;
          rays.push_back({origin, kInfinity, to_float(end - to_double(origin))});
        }
      }
    }
    return rays;
  }

  Shared<Subdivision> cage;
  LimitSurface surface;
  Transform placed;
  Viewpoint viewpoint;
  CompiledWorld compiled;
};

TEST(PatchCache, NoRaySlipsThroughASeamOrHitsWhatItLeaves) {
  uint64_t seed = 0;
  for (const auto [scale, distance] : {Vec2d{1, 0}, {1e-6, 0}, {1e6, 0}, {1, 1e4}}) {
    SCOPED_TRACE(seed);
    const CloseUp scene(seed, scale, distance);
    Random random(++seed);
    const std::vector<Ray> rays = scene.rays_at_seams(random);
    ASSERT_GT(rays.size(), 4000);
    // Each kind of query starts with nothing diced.
    TraceContext for_shadows(scene.compiled.world);
    EXPECT_EQ(std::ranges::count_if(Tracer(for_shadows).any(rays), &Hit::found), rays.size());
    TraceContext for_packets(scene.compiled.world);
    EXPECT_TRUE(std::ranges::all_of(Tracer(for_packets).nearest_coherent(rays), &Hit::found));

    TraceContext tracing(scene.compiled.world);
    Tracer tracer(tracing);
    const std::span<const Hit> hits = tracer.nearest(rays);
    for (size_t i = 0; i < rays.size(); ++i) {
      ASSERT_TRUE(hits[i].found());
      ASSERT_NEAR(hits[i].t, 1, 0.01);
    }

    // Rays that leave from any point, to either side, do not find its triangle again.
    std::vector<Ray> scattered = rays;
    for (Ray& ray : scattered) ray.direction = to_float(any_direction(random));
    const std::span<const Hit> starts = tracer.nearest(scattered);
    std::vector<Vec3f> normals;
    for (size_t i = 0; i < scattered.size(); ++i) {
      const SurfacePoint point = tracer.surface(scattered[i], starts[i]);
      ASSERT_GT(dot(point.normal, scattered[i].direction), 0);
      normals.push_back(point.normal);
      scattered[i] = point.ray_through(to_float(any_direction(random)));
    }
    const std::span<const Hit> ends = tracer.nearest(scattered);
    for (size_t i = 0; i < scattered.size(); ++i) {
      if (ends[i].found()) {
        ASSERT_NE(tracer.surface(scattered[i], ends[i]).normal, normals[i]);
      }
    }
  }
}

TEST(PatchCache, TheNearestInstanceIsWithinAQuarterOfAPixel) {
  // A cube's limit surface reaches 68/81 along an axis. Around there it is compared with a far finer one.
  const auto cube = std::make_shared<const Subdivision>(Subdivision{.cage = cube_mesh()});
  std::vector<NodePtr> crowd;
  for (int i = 20; i >= 0; --i) crowd.push_back(place(cube, {}, Transform::translation({-3.0 * i, 0, 0})));
  const Scene scene{.root = group_of(crowd)};
  const Viewpoint viewpoint{{68.0 / 81 + 0.1, 0, 0}, 0.004};
  const auto depths = [&](double pixel_angle) {
    const CompiledWorld compiled = compile(scene, Viewpoint{viewpoint.eye, pixel_angle});
    Random random(1);
    std::vector<Ray> rays(500, {to_float(viewpoint.eye - compiled.world.origin), kInfinity, {-1, 0, 0}});
    for (Ray& ray : std::span(rays).subspan(1)) ray.direction += to_float(any_direction(random) * 0.3);
    TraceContext tracing(compiled.world);
    Tracer tracer(tracing);
    std::vector<double> found;
    for (const Hit& hit : tracer.nearest(rays)) found.push_back(hit.t);
    return found;
  };
  const std::vector<double> seen = depths(viewpoint.pixel_angle);
  const std::vector<double> exact = depths(viewpoint.pixel_angle / 50);
  EXPECT_NEAR(exact[0], 0.1, 1e-5);
  double worst = 0;
  for (size_t i = 0; i < seen.size(); ++i)
    worst = std::max(worst, std::abs(seen[i] / exact[i] - 1) / viewpoint.pixel_angle);
  EXPECT_LT(worst, 0.25);
  EXPECT_GT(worst, 0.01);
}

TEST(PatchCache, FarFinerDiceBearOutTheErrorOfRefiningAhead) {
  constexpr double kShare = 1e-3;
  for (uint64_t seed = 0; seed < 2; ++seed) {
    const auto cage = std::make_shared<const Subdivision>(lumpy_cage(seed));
    const double allowed = kShare * LimitSurface(*cage).size();
    const Mesh mesh = refine(*cage, kShare);
    const CompiledWorld fine =
        compile({.root = place(cage)}, Viewpoint{.eye = {}, .pixel_size = allowed / 4});
    std::vector<Ray> rays;
    for (size_t face = 0; face < mesh.face_count(); ++face) {
      const std::vector<Vec3d> corners = shapes::face_points(mesh, face);
      rays.push_back(
          {to_float(-fine.world.origin), kInfinity, to_float((corners[0] + corners[1] + corners[2]) / 3.0)});
    }
    TraceContext tracing(fine.world);
    Tracer tracer(tracing);
    const std::span<const Hit> hits = tracer.nearest(rays);
    for (size_t i = 0; i < rays.size(); ++i) {
      const float height = (hits[i].t - 1) * dot(rays[i].direction, tracer.surface(rays[i], hits[i]).normal);
      ASSERT_LT(std::abs(height), allowed) << seed;
    }
  }
}

TEST(PatchCache, DicesOnlyWhatRaysReachAndLetsGoPastTheCap) {
  const CloseUp scene(2, 1, 0, 0.002);
  Random random(1);
  std::vector<Ray> rays(1500, {to_float(-scene.compiled.world.origin), kInfinity, {}});
  for (Ray& ray : rays) ray.direction = to_float(any_direction(random));
  const auto bytes_after = [&](size_t count, size_t cap) {
    TraceContext tracing(scene.compiled.world, cap);
    Tracer(tracing).nearest(std::span(rays).first(count));
    return tracing.patches.arena()->diced_bytes();
  };
  const size_t all = bytes_after(rays.size(), kDefaultPatchCap);
  EXPECT_LT(bytes_after(1, kDefaultPatchCap), all / 10);
  EXPECT_LE(bytes_after(rays.size(), all / 4), all / 4);
}

Scene painted_scene(std::optional<int> levels) {
  Subdivision cage = lumpy_cage(4);
  cage.levels = levels;
  Mesh mesh = *cage.cage;
  for (const Vec3d position : mesh.positions) mesh.colors.values.push_back(to_float(abs(position)) * 0.7F);
  mesh.materials = {nullptr, std::make_shared<Material>(Material{{.color = Color{0.1F, 0.5F, 0.9F}}})};
  for (size_t face = 0; face < mesh.face_count(); ++face) mesh.face_materials.push_back(face % 2);
  cage.cage = std::make_shared<const Mesh>(mesh);
  const auto shape = std::make_shared<const Subdivision>(cage);
  const NodePtr plain = std::make_shared<Node>(Node{.transform = Transform::translation({2, 0, 0}),
                                                    .material = std::make_shared<Material>(),
                                                    .replaces_materials = true,
                                                    .shape = shape});
  // A group used twice, which would be an instance if it did not hold any.
  const NodePtr group = group_of({place(shape), plain, place(Sphere{}, {}, Transform::translation({0, 2, 0})),
                                  place(Box{}, {}, Transform::translation({0, -2, 0}))});
  return {.root = group_of({group, group_of({group}, Transform::translation({-1, 0, -3}))}),
          .camera = Camera{.from = {1, 0.5, 5}, .to = {1, 0, 0}, .fov = 35},
          .environment = Room::plain(Color::all(1))};
}

TEST(PatchCache, ThreadsAndTheCapChangeNoByte) {
  const Scene scene = painted_scene({});
  const auto pixels = [&](int threads, size_t cap) {
    Picture picture;
    with_threads(threads, [&] {
      picture = render_scene(scene, {.size = {64, 40}, .samples = 4, .bounces = 3, .patch_cap = cap});
    });
    return picture.subject.pixels;
  };
  const auto roomy = pixels(1, kDefaultPatchCap);
  EXPECT_TRUE(roomy == pixels(3, kDefaultPatchCap));
  EXPECT_TRUE(roomy == pixels(3, 1));
}

TEST(PatchCache, ShowsTheColoursAndMaterialsOfRefiningAhead) {
  const RenderSettings settings{.size = {160, 100}, .pass = Pass::kAlbedo, .raw = true};
  const Picture diced = render_scene(painted_scene({}), settings);
  const Picture ahead = render_scene(painted_scene(4), settings);
  size_t different = 0;
  for (size_t i = 0; i < diced.subject.pixels.size(); ++i) {
    different +=
        static_cast<size_t>(length(diced.subject.pixels[i].color - ahead.subject.pixels[i].color) > 0.02F);
  }
  EXPECT_LT(different, settings.size.area() / 100);
}

}  // namespace
}  // namespace raywright
