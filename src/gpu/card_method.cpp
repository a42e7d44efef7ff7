#include "gpu/card_method.h"

#include "compile/keepsakes.h"
#include "gpu/wavefront.h"
#include "render/methods/classic/lighting.h"
#include "render/methods/path.h"

namespace raywright {
namespace {

/// The most that a step of path tracing casts: one to each family of lights.
constexpr uint32_t kLightFamilies = 3;

template <typename Thread>
class WaveMethod final : public CardMethod, public RemoteFilm {
 public:
  WaveMethod(Card& card, const RenderSettings& settings, int wave_rays)
      : card_(card),
        settings_(settings),
        // Trees of rays need room to grow.
        wave_rays_(wave_rays / square(Thread::kForks)),
        world_(card),
        depot_(card),
        wavefront_(card, world_, kLightFamilies * wave_rays),
        film_(card),
        blocks_(card),
        starts_(card),
        pixels_(card) {}

  void change_to(const CompiledWorld& compiled, Color ambient, bool same_shapes) override {
    if (!same_shapes) {
      world_.copy_shapes(compiled.world, {compiled.trees.data(), compiled.trees.size()},
                         compiled.keepsakes->inherited_tree_bytes);
    }
    world_.copy_lights(compiled.world);
    plan_ = plan_for(compiled.world, ambient);
  }

  std::unique_ptr<Shader> make_shader() override { return nullptr; }
  RemoteFilm* remote_film() override { return this; }

  int batch_rays() const override { return wave_rays_; }

  void clear(Size size) override {
    card_.run({ClearStage{film_.resize(size.area())}}, static_cast<uint32_t>(size.area()));
  }
  void load(const Film& film) override { film_.assign(film.pixels); }
  void fetch(Film& film) override { film_.fetch(film.pixels); }

  void sample(const Shot& shot, const RenderSettings& settings, std::span<const Block> batch,
              Round round) override {
    std::vector<uint32_t> starts{0};
    for (const Block& block : batch) starts.push_back(starts.back() + pixel_count(block, settings.size));
    const uint32_t count = starts.back();
    if (count == 0) return;
    card_.run(
        {ListStage{blocks_.assign(batch), starts_.assign(starts), settings.size, pixels_.resize(count)}},
        static_cast<uint32_t>(batch.size()));
    const Wave wave{shot.view, pixels_.data(), round, settings.seed, settings.has_box_filter()};
    const Sample* const samples = wavefront_.run(wave, count * round.count, *plan_);
    card_.run(
        {RecordStage{world_.world(), shot.backdrop, settings, wave, samples, {film_.data(), settings.size}}},
        count);
  }

  void revise(const RenderSettings& settings, std::span<Block> blocks, int taken) override {
    card_.run({ReviseStage{blocks_.assign(blocks), {film_.data(), settings.size}, settings, taken}},
              static_cast<uint32_t>(blocks.size()));
    blocks_.fetch(blocks);
  }

 private:
  WavePlan<Thread> plan_for(const World& world, [[maybe_unused]] Color ambient) {
    if constexpr (std::is_same_v<Thread, PathThread>) {
      const std::array<bool, kLightFamilies> lit{world.environment.sampled(), !world.suns.lights.empty(),
                                                 !world.lamps.lamps.empty()};
      return {PathOptions::of(settings_), SeeThrough(world), kMostSteps + 1,
              static_cast<uint32_t>(std::ranges::count(lit, true))};
    } else {
      Storage storage;
      ClassicRules rules = classic_rules(world, ambient, settings_, storage);
      rules.lights.suns = depot_.share(rules.lights.suns);
      rules.lights.points = depot_.share(rules.lights.points);
      depot_.send();
      return {rules, SeeThrough(world), rules.most_steps(),
              rules.casts_only ? 0 : static_cast<uint32_t>(rules.lights.count())};
    }
  }

  Card& card_;
  const RenderSettings& settings_;
  int wave_rays_;
  CardWorld world_;
  /// For what the plan points to.
  Depot depot_;
  std::optional<WavePlan<Thread>> plan_;
  Wavefront<Thread> wavefront_;
  CardArray<FilmPixel> film_;
  CardArray<Block> blocks_;
  CardArray<uint32_t> starts_;
  CardArray<Pixel> pixels_;
};

}  // namespace

void check_suits_card(MethodKind method, Pass pass) {
  if (method != MethodKind::kPath && method != MethodKind::kWhitted && method != MethodKind::kRaycast)
    throw Error(
        "--device cuda has only the methods path, whitted and raycast; use --device cpu for this one");
  if (pass != Pass::kPicture) throw Error("--device cuda renders no --pass; use --device cpu");
}

std::unique_ptr<CardMethod> make_card_method(Card& card, const RenderSettings& settings, int wave_rays) {
  check_suits_card(settings.method, settings.pass);
  if (is_classic(settings.method))
    return std::make_unique<WaveMethod<ClassicThread>>(card, settings, wave_rays);
  return std::make_unique<WaveMethod<PathThread>>(card, settings, wave_rays);
}

}  // namespace raywright
