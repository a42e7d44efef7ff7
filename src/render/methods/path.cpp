#include "render/methods/path.h"

#include <utility>

#include "render/guide.h"
#include "render/lanes/lanes.h"

namespace raywright {
namespace {

class PathMethod final : public Method {
 public:
  PathMethod(const Shot& shot, const RenderSettings& settings)
      : tracing_(shot.tracing), options_(PathOptions::of(settings)) {
    if (options_.lanes != nullptr) guide_ = learn_guide(shot, settings);
    if (guide_) options_.guide = &*guide_;
  }

  std::unique_ptr<Shader> make_shader() override { return std::make_unique<PathTracer>(tracing_, options_); }

 private:
  Tracing& tracing_;
  PathOptions options_;
  std::optional<Guide> guide_;
};

}  // namespace

PathTracer::PathTracer(Tracing& tracing, const PathOptions& options, std::unique_ptr<StoredLight> stored)
    : PathSteps(tracing.world, options),
      options_(options),
      stored_(std::move(stored)),
      walk_(tracing, *this, options.raw),
      shadows_(tracing,
               [this](std::span<const ShadowLight> arrived) {
                 for (const ShadowLight& light : arrived) samples_[light.slot].light += light.color;
               }),
      plain_(options.lanes != nullptr && !stored_ ? options.lanes->make_shader(*this) : nullptr) {}

PathTracer::~PathTracer() = default;

void PathTracer::shade(const CameraRays& camera, std::span<Sample> samples) {
  if (samples.empty()) return;
  samples_ = samples;
  const WorldMaterial* medium = medium_at(world(), camera.rays.front().origin);
  for (uint32_t i = 0; i < samples.size(); ++i) {
    if (options_.gathers) medium = medium_at(world(), camera.rays[i].origin);
    walk_.add({{.sampler = camera.samplers[i], .slot = i, .medium = medium}}, camera.rays[i]);
  }
  walk_.run(!options_.gathers);
  shadows_.flush();
}

void PathTracer::step_together(std::span<Path> paths, std::span<const Ray> rays, std::span<const Hit> hits,
                               const std::function<void(size_t)>& alone) {
  if (!plain_) {
    for (size_t i = 0; i < paths.size(); ++i) alone(i);
    return;
  }
  rest_.clear();
  plain_->take(paths, rays, hits, rest_);
  for (const uint32_t i : rest_) alone(i);
  plain_->flush();
}

bool PathTracer::takes_over(Path& path, const Ray& ray, const Vertex& vertex) {
  if (!plain_ || !vertex.surface.material->is_plain || !path.is_plain() || path.bounces >= options_.bounces)
    return false;
  plain_->take(path, ray, vertex);
  return true;
}

void PathTracer::before_scattering(Path& path, const Vertex& vertex, const Bsdf& bsdf,
                                   const Scatter& scatter) {
  if (!stored_ || bsdf.matte() == Color{} || path.bounces + 1 >= options_.bounces) return;
  // Of the direction that the path takes next, the share that is not the matte part's.
  Color rest;
  const Color matte = bsdf.matte() * (std::max(scatter.in.z, 0.0F) * kInvPi / scatter.density);
  for (int i = 0; i < 3; ++i) {
    if (matte[i] < scatter.weight[i] * (1 - rounding_error<float>(8)))
      rest[i] = 1 - matte[i] / scatter.weight[i];
  }
  const int bounces = options_.bounces - path.bounces - 1;
  Color& light = samples_[path.slot].light;
  if (const auto caustics =
          path.caustics_taken_at == 0 ? stored_->caustics(vertex, bsdf, bounces) : std::nullopt) {
    light += path.throughput * *caustics;
    path.caustic_share = rest;
    path.caustics_taken_at = path.bounces + 1;
  } else if (const auto all = stored_->reflected(path, vertex, bsdf, bounces)) {
    light += limited(path.throughput * *all, path.caustics_taken_at == 0 ? 0 : path.bounces + 1);
    path.share = rest;
  }
}

std::unique_ptr<Method> make_path_tracer(const Shot& shot, const RenderSettings& settings) {
  return std::make_unique<PathMethod>(shot, settings);
}

}  // namespace raywright
