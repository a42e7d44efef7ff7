// Forward ray tracing: paths start at the lights, and each of their vertices is joined to the eye (Dutré,
// Lafortune and Willems 1993). Camera rays add only what glows, and the denoiser's guides.
#include <deque>
#include <utility>

#include "render/integrators/forward/light_paths.h"
#include "render/integrators/path.h"
#include "render/shadow_queue.h"

namespace raywright {
namespace {

/// A slot is a pixel's number times two, plus one if the light is from a shadow catcher.
using Splats = std::vector<std::pair<uint32_t, Color>>;

/// One thread's light paths.
class Splatter {
 public:
  Splatter(const RenderContext& context, const LightSources& sources, const RenderSettings& settings)
      : world_(context.tracing.world),
        view_(context.view),
        filter_(settings.pixel_filter()),
        paths_(context.tracing, sources, settings,
               {[this](const auto& path, Vec3f direction, const Vertex& vertex, const Bsdf&) {
                  join(path, direction, vertex);
                },
                [this](const auto& path, Vec3f place, const Phase& phase) { join(path, place, phase); }}),
        shadows_(context.tracing, [this](std::span<const ShadowLight> arrived) {
          for (const ShadowLight& light : arrived) {
            if (light.color != Color{}) splats_.emplace_back(light.slot, light.color);
          }
        }) {}

  Splats trace(uint32_t sample, uint32_t first, uint32_t end) {
    paths_.trace(sample, first, end);
    shadows_.flush();
    return std::exchange(splats_, {});
  }

 private:
  struct Projected : View::Projected {
    uint32_t pixel;
  };

  std::optional<Projected> project(const PathState& path, Vec3f point) const {
    const auto seen =
        view_.project(point, view_.lens_radius > 0 ? sample_disk(path.pair(Dimension::kEmitter)) : Vec2f{});
    if (!seen) return std::nullopt;
    Vec2f place = seen->place;
    // The pixel's own box makes a tent of another box, and about any other filter of a narrower one.
    const float narrower = 1 - 0.5F / std::max(filter_.radius, 0.5F);
    const PixelFilter spread = filter_ == PixelFilter{} ? PixelFilter::box()
                                                        : PixelFilter{filter_.kind, filter_.radius * narrower,
                                                                      filter_.sigma * narrower};
    if (narrower > 0) place = place + spread.sample(path.pair(Dimension::kSun));
    const auto [width, height] = view_.size;
    if (!(place.x >= 0 && place.x < static_cast<float>(width) && place.y >= 0 &&
          place.y < static_cast<float>(height)))
      return std::nullopt;
    return Projected{*seen, static_cast<uint32_t>(place.y) * width + static_cast<uint32_t>(place.x)};
  }

  /// The surface is shaded as the eye sees it, so it looks just as it does to a path from there.
  void join(const LightPaths::Path& path, Vec3f direction, const Vertex& landing) {
    const std::optional<Projected> seen = project(path, landing.surface.position);
    if (!seen) return;
    const Vec3f from_eye = normalize(landing.surface.position - seen->eye);
    const Vertex vertex(world_, landing.surface, from_eye, landing.medium);
    if (vertex.is(MaterialTrait::kOneSided) && vertex.side < 0) return;
    const Vec3f in = vertex.frame.to_local(-direction);
    if ((in.z > 0) != (vertex.side == landing.side)) return;
    const Vec3f normal = landing.surface.normal;
    const Color light = path.flux() * Bsdf(vertex).eval(in).value *
                        (std::abs(dot(from_eye, normal) / dot(direction, normal)) * seen->importance);
    if (!(max_component(light) > 0 && is_finite(light))) return;
    shadows_.add(ray_to(seen->eye, {vertex.surface.just_off(vertex.side), 1, {}}),
                 {light, 2 * seen->pixel + static_cast<uint32_t>(vertex.surface.material->catches_shadows),
                  vertex.medium, 0, kToCamera});
  }

  void join(const LightPaths::Path& path, Vec3f place, const Phase& phase) {
    if (const std::optional<Projected> seen = project(path, place)) {
      shadows_.add({place, 1, seen->eye - place},
                   {path.flux() * (seen->importance * phase.pdf(normalize(seen->eye - place))),
                    2 * seen->pixel, path.medium, 0, kToCamera});
    }
  }

  const World& world_;
  View view_;
  PixelFilter filter_;
  LightPaths paths_;
  ShadowQueue shadows_;
  Splats splats_;
};

/// Sees what glows, and tells a shadow catcher what the lights would give it with nothing in the way.
class GlowState final : public IntegratorState {
 public:
  explicit GlowState(TraceContext& tracing)
      : glow_(make_path_state(tracing, exactly(0))), direct_(make_path_state(tracing, exactly(1))) {}

  void shade(const CameraRays& camera, std::span<Sample> samples) override {
    glow_->shade(camera, samples);
    if (std::ranges::count(samples, Sample::Seen::kShadowCatcher, &Sample::seen) == 0) return;
    std::vector<Sample> lit(samples.size());
    direct_->shade(camera, lit);
    for (size_t i = 0; i < samples.size(); ++i) samples[i].unshadowed = lit[i].unshadowed;
  }

 private:
  static PathOptions exactly(int bounces) {
    return {{.bounces = bounces, .raw = true, .exposure = 1, .lights_pass_glass = false}};
  }

  std::unique_ptr<IntegratorState> glow_, direct_;
};

class LightTracer final : public Integrator {
 public:
  LightTracer(const RenderContext& context, const RenderSettings& settings)
      : tracing_(context.tracing), settings_(settings), sources_(context.tracing.world, probe_view(context)) {
    for (int i = 0; i < thread_count(); ++i) splatters_.emplace_back(context, sources_, settings);
  }

  std::unique_ptr<IntegratorState> make_state() override { return std::make_unique<GlowState>(tracing_); }

  bool splat(Round round, Film& film) override {
    // Adding a round's small splats straight to a long sum would round them away.
    std::vector<Color> sums(2 * film.pixels.size());
    for_each_batch(
        round, settings_.size,
        [&](uint32_t sample, uint32_t first, uint32_t end) {
          return splatters_[thread_index()].trace(sample, first, end);
        },
        [&](const Splats& splats) {
          for (const auto& [slot, light] : splats) sums[slot] += light;
        });
    for (size_t i = 0; i < film.pixels.size(); ++i) {
      film.pixels[i].subject += sums[2 * i];
      film.pixels[i].caught += sums[2 * i + 1];
    }
    return true;
  }

 private:
  TraceContext& tracing_;
  const RenderSettings& settings_;
  LightSources sources_;
  std::deque<Splatter> splatters_;
};

}  // namespace

std::unique_ptr<Integrator> make_light_tracer(const RenderContext& context, const RenderSettings& settings) {
  return std::make_unique<LightTracer>(context, settings);
}

}  // namespace raywright
