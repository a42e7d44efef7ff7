#include "beside_cpu.h"

#include <fmt/format.h>

#include "../race.h"
#include "../rays.h"
#include "base/parallel.h"
#include "compile/tessellate.h"
#include "device/device_integrator.h"
#include "job/input.h"
#include "job/session.h"
#include "query/surface_sampler.h"
#include "render/postprocess.h"
#include "render/scheduler.h"
#include "support/device_rays.h"
#include "support/host_device.h"

namespace raywright::bench {
namespace {

constexpr int kGpuRuns = 3;

void print_row(const std::string& scene, std::string_view measure, double gpu, double cpu) {
  fmt::print("| {} | {} | {:.3g} | {:.3g} | {:.2f} |\n", scene, measure, gpu, cpu, gpu / cpu);
}

/// The rays of the race against Embree. Each side has them in its own memory before its clock starts.
void race_bounces(const std::string& name, const Scene& scene) {
  const CompiledWorld compiled =
      compile(scene, viewpoint_of(*scene.camera, kDefaultSize), {.dices_ahead = true});
  const World& world = compiled.world;
  Camera camera = *scene.camera;
  camera.from -= world.origin;
  camera.to -= world.origin;
  const auto clearance = static_cast<float>(1e-5 * length(camera.to - camera.from));
  const std::vector<Ray> rays =
      cast_rays(camera, world.geometry, clearance, [&](const Ray& ray, const Hit& hit) {
        return surface_at(world, ray, hit).normal;
      }).bounce;
  if (rays.empty()) throw Error(name, "the camera sees nothing");
  DeviceWorld copy(test_device());
  copy.copy_shapes(world, {compiled.bvhs.data(), compiled.bvhs.size()});
  DeviceRays device_rays(test_device(), copy, rays);
  std::vector<Hit> hits(rays.size());
  const auto on_cpu = [&] {
    parallel_chunks(rays.size(), kBatch, [&](size_t first, size_t end) {
      best_traversal().nearest(world.geometry, std::span(rays).subspan(first, end - first),
                               std::span(hits).subspan(first, end - first));
    });
  };
  const std::vector<double> seconds = best_times(
      {[&] { return seconds_of([&] { device_rays.nearest(1); }); }, [&] { return seconds_of(on_cpu); }},
      kGpuRuns);
  const double millions = static_cast<double>(rays.size()) / 1e6;
  print_row(name, "million bounce rays a second", millions / seconds[0], millions / seconds[1]);
}

struct Efficiency {
  double seconds = kInfinityOf<double>;
  /// Relative, and from the differences between seeds.
  double variance = 0;
  /// The luminance of each band of rows, summed.
  std::array<double, 8> bands{};
};

/// From a world that is ready to a film in the host's memory. Each side learns its guide once, in a run that
/// is then not the quickest.
Efficiency efficiency_of(const Scene& scene, RenderSettings settings, Device* device) {
  constexpr float kDarkest = 0.01F;
  Efficiency result;
  PreparedScene set(scene, settings, {}, {}, device);
  Image<Rgba> earlier;
  for (int run = 0; run < kGpuRuns; ++run) {
    Film film;
    settings.seed = run;
    result.seconds = std::min(
        result.seconds, seconds_of([&] { film = render_film(set.context(), set.integrator(), settings); }));
    Image<Rgba> picture = postprocess(film, settings).subject;
    for (size_t i = 0; i < earlier.pixels.size(); ++i) {
      const float one = luminance(earlier.pixels[i].color), other = luminance(picture.pixels[i].color);
      result.variance += square(one - other) / (square((one + other) / 2) + kDarkest);
    }
    for (size_t i = 0; i < picture.pixels.size(); ++i)
      result.bands[i * result.bands.size() / picture.pixels.size()] += luminance(picture.pixels[i].color);
    earlier = std::move(picture);
  }
  return result;
}

/// Fewer than the settings have, where a picture would take the CPU long.
int affordable_samples(const Scene& scene, RenderSettings settings) {
  constexpr double kSeconds = 1.5;
  const int most = std::exchange(settings.samples, 1);
  PreparedScene prepared(scene, settings);
  return static_cast<int>(std::clamp<double>(kSeconds / seconds_of([&] { prepared.render(); }), 1, most));
}

void race_paths(const std::string& name, const Scene& scene, RenderSettings settings) {
  settings.samples = affordable_samples(scene, settings);
  const Efficiency gpu = efficiency_of(scene, settings, &test_device());
  const Efficiency cpu = efficiency_of(scene, settings, nullptr);
  for (size_t i = 0; i < cpu.bands.size(); ++i) {
    constexpr double kMostDifference = 0.02;
    if (!(std::abs(gpu.bands[i] - cpu.bands[i]) <= kMostDifference * cpu.bands[i]))
      throw Error(name, fmt::format("band {} of the picture is {:.3f} times as bright as the CPU's", i + 1,
                                    gpu.bands[i] / cpu.bands[i]));
  }
  const double millions = static_cast<double>(settings.size.area()) * settings.samples / 1e6;
  print_row(name, "million samples a second", millions / gpu.seconds, millions / cpu.seconds);
  print_row(name, "pictures a second, at the CPU's error", cpu.variance / gpu.variance / gpu.seconds,
            1 / cpu.seconds);
}

/// Of a small picture, by one warp that has somewhat fewer places than each of a GPU's.
void count_lanes(const std::string& name, const Scene& scene, RenderSettings settings) {
  constexpr uint32_t kPlacesForWarp = 512;
  settings.size = {128, 72};
  settings.samples = 8;
  const Viewpoint viewpoint = viewpoint_of(*scene.camera, settings.size);
  const CompiledWorld compiled = compile(scene, viewpoint, {.dices_ahead = true});
  TraceContext tracing(compiled.world);
  const RenderContext context{tracing, compile_view(*scene.camera, settings.size, compiled.world),
                              scene.backdrop};
  HostDevice device;
  const std::unique_ptr<DeviceIntegrator> integrator =
      make_device_integrator(device, settings, kPlacesForWarp);
  integrator->change_to(compiled, scene.ambient, false);
  with_threads(1, [&] { render_film(context, *integrator, settings); });
  const LaneUse use = device.take_lane_use();
  fmt::print("| {} | simulated lanes of 32: in all steps of traversal, and at nodes | {:.1f}, {:.1f} | | |\n",
             name, use.mean_lanes(), use.mean_lanes(WarpStep::kNode));
}

}  // namespace

void race_devices(int most_samples, std::span<const std::filesystem::path> inputs) {
  fmt::print("| Scene | Measure | {} | CPU, {} threads | Ratio |\n|---|---|--:|--:|--:|\n",
             test_device().name(), thread_count());
  for (const std::filesystem::path& path : inputs) {
    const Request request{.input = path,
                          .size = kDefaultSize,
                          .method = MethodKind::kPath,
                          .samples = most_samples,
                          .raw = true};
    InputFile input(request);
    const Scene scene =
        Sequence(input.scenes.front(), {.surface_points = SurfaceSampler()}, {}, kDefaultSize.aspect(), false)
            .frame(0);
    const std::string name = (path.stem() == "scene" ? path.parent_path() : path).filename();
    race_bounces(name, scene);
    count_lanes(name, scene, settings_for(request, scene));
    race_paths(name, scene, settings_for(request, scene));
    std::fflush(stdout);
  }
}

}  // namespace raywright::bench
