#include <gtest/gtest.h>

#include "render/guide/training.h"
#include "render/passes.h"
#include "support/device_films.h"
#include "support/device_rays.h"
#include "support/device_scenes.h"
#include "support/paths.h"
#include "support/statistics.h"

namespace raywright {
namespace {

/// These outlive a world, so they would not dangle.
TEST(Device, ImagesAndTablesAreCopiedToo) {
  const CompiledWorld compiled = compile_for_device(studio_of_meshes());
  DeviceWorld copy(test_device());
  copy.copy_shapes(compiled.world, {compiled.bvhs.data(), compiled.bvhs.size()});
  const auto fetch = [](const auto* from) {
    auto value = std::remove_cvref_t<decltype(*from)>{};
    test_device().copy(&value, from, sizeof value);
    return value;
  };
  EXPECT_NE(copy.world().tables, compiled.world.tables);
  const auto& own = std::get<ImageTexture>(compiled.world.texture_steps[0].node);
  const auto copied = std::get<ImageTexture>(fetch(copy.world().texture_steps.data()).node);
  EXPECT_NE(copied.level_values, own.level_values);
  ASSERT_EQ(copied.level_count, 2);
  for (int level = 0; level < 2; ++level)
    EXPECT_NE(fetch(copied.levels + level).bytes.data(), own.levels[level].bytes.data());
}

class OnADevice : public testing::TestWithParam<NamedScene>, public SceneOnBoth {
 public:
  OnADevice() : SceneOnBoth{GetParam().make()} {}
};

TEST_P(OnADevice, RaysFindTheHitsThatTheyDoOnTheCpu) {
  Random random(1);
  std::vector<Ray> rays;
  Tracer tracer(tracing);
  while (rays.size() < 4000) {
    const Ray ray = context.view.ray<float>({random.next_float() * 44, random.next_float() * 33});
    const Hit hit = tracer.nearest({&ray, 1}).front();
    if (!hit.found()) continue;
    Ray onwards = tracer.surface(ray, hit).ray_through(to_float(random_direction(random)));
    if (rays.size() % 4 == 0) onwards.t_max = 1;
    rays.insert(rays.end(), {ray, onwards});
  }
  DeviceWorld world(test_device());
  world.copy_shapes(compiled.world, {compiled.bvhs.data(), compiled.bvhs.size()});
  DeviceRays device_rays(test_device(), world, rays, /*from_camera=*/true);
  const std::vector<Hit> hits = device_rays.nearest();
  const std::vector<uint8_t> blocked = device_rays.occluded();
  const std::vector<Hit> two_sided = [&] {
    const std::span<const Hit> found = tracer.nearest(rays);
    return std::vector(found.begin(), found.end());
  }();
  // Packets are the camera's, and heed one-sided triangles.
  const std::span<const Hit> expected = tracer.nearest_coherent(rays);
  // A triangle that was split lies in several leaves.
  const auto identity = [&](const Hit& hit) {
    if (hit.leaf.kind() != NodeRef::kTriangles) return std::array{hit.instance, kNone, hit.leaf.bits};
    const TriangleLeaf& leaf = compiled.world.geometry.leaf(hit.leaf);
    return std::array{hit.instance, leaf.part[hit.lane], leaf.triangle[hit.lane]};
  };
  for (size_t i = 0; i < rays.size() && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    EXPECT_EQ(blocked[i], two_sided[i].found());
    EXPECT_EQ(identity(hits[i]), identity(expected[i]));
    if (hits[i].found()) {
      EXPECT_NEAR(hits[i].t, expected[i].t, 1e-5 * (1 + expected[i].t));
    }
  }
}

// Rounding sends the odd path another way.
TEST_P(OnADevice, EachPathIsTheOneThatTheCpuFollows) {
  for (const RenderSettings& settings :
       {RenderSettings{.size = kDevicePicture, .samples = 2, .bounces = 12, .raw = true},
        RenderSettings{
            .size = kDevicePicture, .samples = 8, .noise_target = 0.1F, .most_samples = 8, .bounces = 2}}) {
    // With one lane and the device's roulette, a path takes the same steps as there.
    EXPECT_LE(pixels_that_differ(film_with(context, settings, supported_kernels().back(), {},
                                           PathTracing::kRouletteThreshold),
                                 film_on(test_device(), settings, 512)),
              kDevicePicture.area() / 200)
        << settings.raw;
  }
}

TEST_P(OnADevice, TheClassicMethodsGiveThePicturesOfTheCpu) {
  for (const MethodKind method : {MethodKind::kWhitted, MethodKind::kRaycast}) {
    const RenderSettings settings{
        .size = kDevicePicture, .method = method, .samples = 2, .samples_only_edges = true, .bounces = 6};
    EXPECT_LE(pixels_that_differ(render_film(context, *make_integrator(context, settings), settings),
                                 film_on(test_device(), settings, 1024)),
              kDevicePicture.area() / 200)
        << static_cast<int>(method);
  }
}

TEST_P(OnADevice, ThePassesAreThoseOfTheCpu) {
  constexpr std::array kPasses{Pass::kAlbedo, Pass::kNormal, Pass::kDepth,
                               Pass::kMask,   Pass::kId,     Pass::kPosition};
  for (const bool only_edges : {false, true}) {
    const RenderSettings settings{
        .size = kDevicePicture, .pass = Pass::kDepth, .samples = 3, .samples_only_edges = only_edges};
    const std::vector<Picture> expected = trace_passes(context, settings, kPasses);
    const std::vector<Picture> found =
        ready_on(test_device(), scene, settings, 512)->trace_passes(context.view, settings, kPasses);
    for (size_t pass = 0; pass < kPasses.size(); ++pass) {
      size_t differing = 0;
      for (size_t i = 0; i < kDevicePicture.area(); ++i) {
        const Rgba a = expected[pass].subject.pixels[i], b = found.at(pass).subject.pixels[i];
        differing += static_cast<size_t>(
            !(a.alpha == b.alpha && length(a.color - b.color) <= 2e-3F * (1 + length(a.color))));
      }
      EXPECT_LE(differing, kDevicePicture.area() / 200) << pass << only_edges;
    }
  }
}

TEST(Device, GuidedPathsAreThoseOfTheCpu) {
  // A deep shaft, whose floor sees little of the sky and only the dimmer of two lamps.
  const SceneOnBoth both{lua_scene(
      R"(camera = rw.camera{ from = {0, 1, 0}, to = {0, 0, 0}, fov = 60 }, rw.environment{ color = 9 },
    rw.quad{ corner = {-1, 0, -1}, u = {0, 0, 2}, v = {2, 0, 0} },
    rw.group{ (function(walls)
      for i = 1, 4 do walls[i] = rw.group{ rw.quad{ corner = {-1, 0, 1}, u = {2, 0, 0}, v = {0, 6, 0} }, rotate = {0, 90 * i, 0} } end
      return walls
    end){}, material = rw.diffuse{ color = 0.1 } },
    rw.quad{ corner = {0, 4, 0}, u = {0.1, 0, 0}, v = {0, 0, 0.1}, material = rw.diffuse{ emission = 10 } },
    rw.quad{ corner = {2, 4, 0}, u = {0.1, 0, 0}, v = {0, 0, 0.1}, material = rw.diffuse{ emission = 100 } })")};
  const RenderSettings few{.size = kDevicePicture, .samples = 2, .bounces = 4, .raw = true};
  RenderSettings many = few;
  many.samples = 2048;
  const LearntGuide guide = learn_guide(both.context, many);
  ASSERT_GT(guide.directions.levels, 0);
  ASSERT_GT(guide.clusters.levels, 0);
  const Film film = render_film(both.context, *ready_on(test_device(), both.scene, many, 512), few);
  const auto differences_with = [&](const Guide& own) {
    return pixels_that_differ(
        film_with(both.context, few, supported_kernels().back(), own, PathTracing::kRouletteThreshold), film);
  };
  EXPECT_LE(differences_with(guide.view()), kDevicePicture.area() / 200);
  EXPECT_GT(differences_with({}), kDevicePicture.area() / 4);
}

/// The largest of Student's t over four by three tiles, between the CPU's pictures and `gain` times the
/// device's.
double greatest_t(const std::vector<Picture>& cpu, const std::vector<Picture>& device, float gain) {
  constexpr int kTile = 11;
  double greatest = 0;
  for (int tile = 0; tile < 12; ++tile) {
    Estimate difference;
    for (size_t seed = 0; seed < cpu.size(); ++seed) {
      double sum = 0;
      for (int i = 0; i < kTile * kTile; ++i) {
        const int x = tile % 4 * kTile + i % kTile, y = tile / 4 * kTile + i / kTile;
        sum += luminance(cpu[seed].subject.at(x, y).color - device[seed].subject.at(x, y).color * gain);
      }
      difference.add(sum / (kTile * kTile));
    }
    // A tile of plain backdrop has no noise but rounding's.
    greatest = std::max(greatest, std::abs(difference.mean()) / (difference.standard_error() + 1e-5));
  }
  return greatest;
}

void expect_like_the_cpu(const SceneOnBoth& both) {
  const auto& [scene, compiled, tracing, context] = both;
  constexpr uint32_t kSeeds = 16;
  // For 15 degrees of freedom, at a significance of 0.01 shared among all scenes' tiles.
  constexpr double kCriticalT = 4.9;
  std::vector<Picture> cpu, device;
  RenderSettings settings{.size = kDevicePicture, .samples = 1, .bounces = 12, .raw = true};
  const std::unique_ptr<DeviceIntegrator> method = make_device_integrator(test_device(), settings);
  method->change_to(compiled, scene.ambient, false);
  for (uint32_t seed = 0; seed < kSeeds; ++seed) {
    settings.seed = seed;
    cpu.push_back(postprocess(render_film(context, *make_integrator(context, settings), settings), settings));
    settings.seed = kSeeds + seed;
    device.push_back(postprocess(render_film(context, *method, settings), settings));
  }
  EXPECT_LT(greatest_t(cpu, device, 1), kCriticalT);
  EXPECT_GT(greatest_t(cpu, device, 1.1F), kCriticalT) << "the test must be able to fail";
}

TEST_P(OnADevice, PathTracingAgreesWithTheCpuAtItsFastest) {
  expect_like_the_cpu(*this);
}

// A shadow ray in a grid hashes its own bits for its random numbers, so only means can be compared.
TEST(Device, SmokeAgreesWithTheCpu) {
  expect_like_the_cpu({shelf_of(
      R"(rw.sphere{ radius = 3, translate = {3, 3, 0}, interior = rw.medium{ scattering = 0.5, absorption = 0.2,
    emission = 1, density = rw.volume{ values = {0, 1, 2, 0.5}, size = {2, 2, 1}, min = {-3, -3, -3}, max = {3, 3, 3} } } })",
      "rw.environment{ color = 0.4 }, rw.point_light{ position = {3, 5, 9}, intensity = 150 }")});
}

INSTANTIATE_TEST_SUITE_P(Device, OnADevice, testing::ValuesIn(kDeviceScenes),
                         [](const auto& scene) { return scene.param.name; });

}  // namespace
}  // namespace raywright
