#include "device/device_integrator.h"

#include "compile/compile_cache.h"
#include "device/device_passes.h"
#include "device/dry_run.h"
#include "device/wavefront.h"
#include "render/guide/training.h"
#include "render/integrators/classic/lighting.h"
#include "render/integrators/path.h"

namespace raywright {
namespace {

/// The pool is full for all of a wave but its end, so a wave has many samples for each place.
constexpr uint32_t kSamplesForPlace = 8;
/// Likewise, a warp is full until its queue runs out.
constexpr uint32_t kPlacesForThread = 8;

QuadTrees shared_in(DeviceArena& arena, const QuadTrees& trees) {
  return {trees.levels, arena.share(trees.nodes), arena.share(trees.leaf_chances)};
}

Guide sent_to(DeviceArena& arena, const Guide& guide) {
  const Guide copy{guide.grid,
                   arena.share(guide.cells),
                   shared_in(arena, guide.directions),
                   shared_in(arena, guide.clusters),
                   arena.share(guide.cluster_nodes),
                   arena.share(guide.emitter_clusters),
                   arena.share(guide.worths)};
  arena.send();
  return copy;
}

template <typename Method>
class WavefrontIntegrator final : public DeviceIntegrator, public RemoteFilm {
 public:
  WavefrontIntegrator(Device& device, const RenderSettings& settings, uint32_t most_places)
      : device_(device), settings_(settings), most_places_(most_places) {}

  void change_to(const CompiledWorld& compiled, Color ambient, bool same_shapes) override {
    try {
      set_up(compiled, ambient, same_shapes);
    } catch (const OutOfDeviceMemory&) {
      DryRun dry(device_);
      WavefrontIntegrator(dry, settings_, fewest_places_).set_up(compiled, ambient, false);
      // Then the last frame's arrays are in the way.
      if (dry.most_bytes() <= free_at_start_) throw;
      throw OutOfDeviceMemory(device_, "this render", dry.most_bytes(), free_at_start_);
    }
  }

  std::vector<Picture> trace_passes(const View& view, const RenderSettings& settings,
                                    std::span<const Pass> passes) override {
    return trace_passes_on(device_, world_, view, settings, passes, most_places_);
  }

  std::unique_ptr<IntegratorState> make_state() override { return nullptr; }
  RemoteFilm* remote_film() override { return this; }

  int batch_rays() const override { return static_cast<int>(most_places_ * kSamplesForPlace); }

  void clear(Size size) override {
    film_.resize(size.area());
    film_.zero();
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
    if constexpr (std::is_same_v<Method, PathTracing>) {
      plan_->rules.cone = ray_cone(context.view, settings);
      // It takes a small and fixed share of the paths, so the CPU learns it.
      if (!is_guided_) plan_->rules.guide = sent_to(arena_, learn_guide(context, settings_).view());
      is_guided_ = true;
    }
    const Sample* const samples = wavefront_->run(wave, count * round.count, *plan_);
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
  /// Takes all the large arrays now, so that an error can say how much they need together.
  void set_up(const CompiledWorld& compiled, Color ambient, bool same_shapes) {
    if (!same_shapes) {
      world_.copy_shapes(compiled.world, {compiled.bvhs.data(), compiled.bvhs.size()},
                         compiled.compile_cache->inherited_bvh_bytes);
    }
    world_.copy_lights(compiled.world);
    plan_ = plan_for(compiled.world, ambient);
    is_guided_ = false;
    // The device takes this itself, and keeps it.
    DeviceArray<std::byte> stacks(device_);
    if (!wavefront_->is_plain() && !std::exchange(has_stacks_, true)) stacks.resize(device_.stack_bytes());
    if (settings_.pass != Pass::kPicture) return;
    film_.resize(settings_.size.area());
    reserve_pool();
  }

  /// With fewer places, if need be. That only takes longer.
  void reserve_pool() {
    const size_t area = settings_.size.area();
    const size_t round =
        area * std::min(std::max(settings_.samples, settings_.most_samples), kMostRoundSamples);
    for (;;) {
      try {
        const size_t samples = std::min<size_t>(round, batch_rays());
        pixels_.resize(std::min(area, samples));
        wavefront_->reserve(static_cast<uint32_t>(samples), *plan_);
        return;
      } catch (const OutOfDeviceMemory&) {
        if (most_places_ == fewest_places_) throw;
        wavefront_.emplace(device_, world_, most_places_ /= 2);
        pixels_ = DeviceArray<Pixel>(device_);
      }
    }
  }

  WavePlan<Method> plan_for(const World& world, [[maybe_unused]] Color ambient) {
    if constexpr (std::is_same_v<Method, PathTracing>) {
      // A step casts two to the environment, one to a sun and one to an emitter.
      const std::array lit{world.environment.sampled(), world.environment.sampled(),
                           !world.suns.lights.empty(), !world.emitters.emitters.empty()};
      SeeThrough see_through(world);
      // Only the classic methods aim at stand-ins.
      see_through.emitters = false;
      return {PathOptions::of(settings_), see_through, 1,
              static_cast<uint32_t>(std::ranges::count(lit, true))};
    } else {
      Storage storage;
      ClassicRules rules = classic_rules(world, ambient, settings_, storage);
      rules.lights.suns = arena_.share(rules.lights.suns);
      rules.lights.points = arena_.share(rules.lights.points);
      arena_.send();
      if (rules.casts_only) return {rules, SeeThrough(world), 1, 0};
      // Each bounce may leave a branch waiting.
      return {rules, SeeThrough(world), static_cast<uint32_t>(rules.bounces + 1),
              static_cast<uint32_t>(rules.lights.count())};
    }
  }

  Device& device_;
  const RenderSettings& settings_;
  /// Both are powers of two.
  uint32_t most_places_, fewest_places_ = std::min(most_places_, std::bit_floor(device_.threads() / 4));
  size_t free_at_start_ = device_.free_bytes();
  DeviceWorld world_{device_};
  /// For what the plan points to.
  DeviceArena arena_{device_};
  std::optional<WavePlan<Method>> plan_;
  bool is_guided_ = false, has_stacks_ = false;
  std::optional<Wavefront<Method>> wavefront_{std::in_place, device_, world_, most_places_};
  DeviceArray<FilmPixel> film_{device_};
  DeviceArray<Block> blocks_{device_};
  DeviceArray<uint32_t> starts_{device_};
  DeviceArray<Pixel> pixels_{device_};
};

}  // namespace

void check_suits_device(MethodKind method) {
  if (method != MethodKind::kPath && method != MethodKind::kWhitted && method != MethodKind::kRaycast)
    throw Error(
        "--device cuda has only the methods path, whitted and raycast; use --device cpu for this one");
}

std::unique_ptr<DeviceIntegrator> make_device_integrator(Device& device, const RenderSettings& settings,
                                                         std::optional<uint32_t> most_places) {
  check_suits_device(settings.method);
  const uint32_t places = most_places.value_or(std::bit_floor(device.threads() * kPlacesForThread));
  if (is_classic(settings.method))
    return std::make_unique<WavefrontIntegrator<ClassicTracing>>(device, settings, places);
  return std::make_unique<WavefrontIntegrator<PathTracing>>(device, settings, places);
}

}  // namespace raywright
