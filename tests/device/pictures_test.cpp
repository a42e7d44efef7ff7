#include <gtest/gtest.h>

#include "device/device_integrator.h"
#include "device/device_world.h"
#include "render/scheduler.h"
#include "support/device_rays.h"
#include "support/device_scenes.h"
#include "support/host_device.h"
#include "support/paths.h"
#include "support/statistics.h"

namespace raywright {
namespace {

constexpr Size kDevicePicture{44, 33};

CompiledWorld compile_for_device(const Scene& scene) {
  return compile(scene, viewpoint_of(*scene.camera, kDevicePicture), {.dices_ahead = true});
}

/// The host's world is gone before the device starts, so a pointer that was not followed would dangle.
Film film_on_device(const Scene& scene, const RenderContext& context, const RenderSettings& settings,
                    int wave_rays) {
  const std::unique_ptr<DeviceIntegrator> method = make_device_integrator(test_device(), settings, wave_rays);
  method->change_to(compile_for_device(scene), scene.ambient, false);
  return render_film(context, *method, settings);
}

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

size_t pixels_that_differ(const Film& one, const Film& other) {
  size_t count = 0;
  for (size_t i = 0; i < one.pixels.size(); ++i) {
    const FilmPixel &a = one.pixels[i], &b = other.pixels[i];
    bool close = a.samples == b.samples && a.subject_samples == b.subject_samples;
    for (const auto layer : {&FilmPixel::subject, &FilmPixel::background, &FilmPixel::caught,
                             &FilmPixel::unshadowed, &FilmPixel::albedo, &FilmPixel::normal})
      close = close && length(a.*layer - b.*layer) <= 2e-3F * (1 + length(a.*layer));
    count += static_cast<size_t>(!close);
  }
  return count;
}

struct SceneOnBoth {
  const Scene scene;
  const CompiledWorld compiled = compile_for_device(scene);
  TraceContext tracing{compiled.world};
  const RenderContext context{tracing, compile_view(*scene.camera, kDevicePicture, compiled.world),
                              scene.backdrop, scene.ambient};
};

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
  DeviceRays device_rays(test_device(), world, rays);
  const std::vector<Hit> hits = device_rays.nearest();
  const std::vector<uint8_t> blocked = device_rays.occluded();
  // Packets, like the device, heed one-sided triangles.
  const std::span<const Hit> expected = tracer.nearest_coherent(rays);
  // A triangle that was split lies in several leaves.
  const auto identity = [&](const Hit& hit) {
    if (hit.leaf.kind() != NodeRef::kTriangles) return std::array{hit.instance, kNone, hit.leaf.bits};
    const TriangleLeaf& leaf = compiled.world.geometry.leaf(hit.leaf);
    return std::array{hit.instance, leaf.part[hit.lane], leaf.triangle[hit.lane]};
  };
  for (size_t i = 0; i < rays.size() && !HasFailure(); ++i) {
    SCOPED_TRACE(i);
    EXPECT_EQ(blocked[i], expected[i].found());
    EXPECT_EQ(identity(hits[i]), identity(expected[i]));
    if (hits[i].found()) {
      EXPECT_NEAR(hits[i].t, expected[i].t, 1e-5 * (1 + expected[i].t));
    }
  }
}

// Roulette goes by the batch, so these are made the same size as the CPU's. Rounding sends the odd path
// another way.
TEST_P(OnADevice, EachPathIsTheOneThatTheCpuFollows) {
  for (const RenderSettings& settings :
       {RenderSettings{.size = kDevicePicture, .samples = 2, .bounces = 12, .raw = true},
        RenderSettings{
            .size = kDevicePicture, .samples = 8, .noise_target = 0.1F, .most_samples = 8, .bounces = 2}}) {
    // With one lane and no guiding, a path takes the same steps as on a device.
    EXPECT_LE(pixels_that_differ(film_with(context, settings, supported_kernels().back()),
                                 film_on_device(scene, context, settings, kBatchRays)),
              kDevicePicture.area() / 200)
        << settings.raw;
  }
}

TEST_P(OnADevice, TheClassicMethodsGiveThePicturesOfTheCpu) {
  for (const MethodKind method : {MethodKind::kWhitted, MethodKind::kRaycast}) {
    const RenderSettings settings{
        .size = kDevicePicture, .method = method, .samples = 2, .samples_only_edges = true, .bounces = 6};
    // So small a wave has its lights shaded in several runs.
    EXPECT_LE(pixels_that_differ(render_film(context, *make_integrator(context, settings), settings),
                                 film_on_device(scene, context, settings, 1024)),
              kDevicePicture.area() / 200)
        << static_cast<int>(method);
  }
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
