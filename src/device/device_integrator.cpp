#include "device/device_integrator.h"

#include "compile/compile_cache.h"
#include "device/wavefront.h"
#include "render/integrators/classic/lighting.h"
#include "render/integrators/path.h"

namespace raywright {
namespace {

/// The most that a step of path tracing casts: one to each family of lights.
/// Two to the environment, one to a sun and one to an emitter.
constexpr uint32_t kMostShadows = 4;

template <typename Thread>
class WavefrontIntegrator final : public DeviceIntegrator, public RemoteFilm {
 public:
  WavefrontIntegrator(Device& device, const RenderSettings& settings, int wave_rays)
      : device_(device),
        settings_(settings),
        // Trees of rays need room to grow.
        wave_rays_(wave_rays / square(Thread::kForks)),
        world_(device),
        arena_(device),
        wavefront_(device, world_, kMostShadows * wave_rays),
        film_(device),
        blocks_(device),
        starts_(device),
        pixels_(device) {}

  void change_to(const CompiledWorld& compiled, Color ambient, bool same_shapes) override {
    if (!same_shapes) {
      world_.copy_shapes(compiled.world, {compiled.bvhs.data(), compiled.bvhs.size()},
                         compiled.compile_cache->inherited_bvh_bytes);
    }
    world_.copy_lights(compiled.world);
    plan_ = plan_for(compiled.world, ambient);
  }

  std::unique_ptr<IntegratorState> make_state() override { return nullptr; }
  RemoteFilm* remote_film() override { return this; }

  int batch_rays() const override { return wave_rays_; }

  void clear(Size size) override {
    device_.run({ClearStage{film_.resize(size.area())}}, static_cast<uint32_t>(size.area()));
  }
  void load(const Film& film) override { film_.assign(film.pixels); }
  void fetch(Film& film) override { film_.fetch(film.pixels); }

  void sample(const RenderContext& context, const RenderSettings& settings, std::span<const Block> batch,
              Round round) override {
    std::vector<uint32_t> starts{0};
    for (const Block& block : batch) starts.push_back(starts.back() + pixel_count(block, settings.size));
    const uint32_t count = starts.back();
    if (count == 0) return;
    device_.run(
        {ListStage{blocks_.assign(batch), starts_.assign(starts), settings.size, pixels_.resize(count)}},
        static_cast<uint32_t>(batch.size()));
    const Wave wave{context.view, pixels_.data(), round, settings.seed, settings.pixel_filter()};
    if constexpr (std::is_same_v<Thread, PathThread>) plan_->rules.cone = ray_cone(context.view, settings);
    const Sample* const samples = wavefront_.run(wave, count * round.count, *plan_);
    device_.run(
        {RecordStage{
            world_.world(), context.backdrop, settings, wave, samples, {film_.data(), settings.size}}},
        count);
  }

  void revise(const RenderSettings& settings, std::span<Block> blocks, int taken) override {
    device_.run({ReviseStage{blocks_.assign(blocks), {film_.data(), settings.size}, settings, taken}},
                static_cast<uint32_t>(blocks.size()));
    blocks_.fetch(blocks);
  }

 private:
  WavePlan<Thread> plan_for(const World& world, [[maybe_unused]] Color ambient) {
    if constexpr (std::is_same_v<Thread, PathThread>) {
      const std::array<bool, kMostShadows> lit{world.environment.sampled(), world.environment.sampled(),
                                               !world.suns.lights.empty(), !world.emitters.emitters.empty()};
      return {PathOptions::of(settings_), SeeThrough(world), kMostSteps + 1,
              static_cast<uint32_t>(std::ranges::count(lit, true))};
    } else {
      Storage storage;
      ClassicRules rules = classic_rules(world, ambient, settings_, storage);
      rules.lights.suns = arena_.share(rules.lights.suns);
      rules.lights.points = arena_.share(rules.lights.points);
      arena_.send();
      return {rules, SeeThrough(world), rules.most_steps(),
              rules.casts_only ? 0 : static_cast<uint32_t>(rules.lights.count())};
    }
  }

  Device& device_;
  const RenderSettings& settings_;
  int wave_rays_;
  DeviceWorld world_;
  /// For what the plan points to.
  DeviceArena arena_;
  std::optional<WavePlan<Thread>> plan_;
  Wavefront<Thread> wavefront_;
  DeviceArray<FilmPixel> film_;
  DeviceArray<Block> blocks_;
  DeviceArray<uint32_t> starts_;
  DeviceArray<Pixel> pixels_;
};

}  // namespace

void check_suits_device(MethodKind method, Pass pass) {
  if (method != MethodKind::kPath && method != MethodKind::kWhitted && method != MethodKind::kRaycast)
    throw Error(
        "--device cuda has only the methods path, whitted and raycast; use --device cpu for this one");
  if (pass != Pass::kPicture) throw Error("--device cuda renders no --pass; use --device cpu");
}

std::unique_ptr<DeviceIntegrator> make_device_integrator(Device& device, const RenderSettings& settings,
                                                         int wave_rays) {
  check_suits_device(settings.method, settings.pass);
  if (is_classic(settings.method))
    return std::make_unique<WavefrontIntegrator<ClassicThread>>(device, settings, wave_rays);
  return std::make_unique<WavefrontIntegrator<PathThread>>(device, settings, wave_rays);
}

}  // namespace raywright
