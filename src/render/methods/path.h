// Path tracing on the CPU, a batch at a time, with its short cuts: lanes, guiding and stored light.
#pragma once

#include "kernel/transport/path.h"
#include "render/shadow_queue.h"
#include "render/walk.h"

namespace raywright {

/// Light that has bounced already, known beforehand: from photons or from patches. Where it is known, paths
/// go on only for what a matte surface would not reflect.
class StoredLight {
 public:
  StoredLight() = default;
  StoredLight(const StoredLight&) = delete;
  StoredLight& operator=(const StoredLight&) = delete;
  virtual ~StoredLight() = default;

  /// What the BSDF's matte part reflects of the light that has bounced from once to `bounces` times; nothing
  /// if that is not known here.
  virtual std::optional<Color> reflected(const Walker& path, const Vertex& vertex, const Bsdf& bsdf,
                                         int bounces) = 0;

  /// The same, of only the light that has come by way of mirrors and glass alone. If this is known, a path's
  /// first matte surface takes it, and the rest from the next such surface, where blotches do not show
  /// (Jensen 1996).
  virtual std::optional<Color> caustics(const Vertex& /*vertex*/, const Bsdf& /*bsdf*/, int /*bounces*/) {
    return std::nullopt;
  }
};

struct Guide;
class PlainShader;
struct LaneSet;
/// Null if this processor has none.
const LaneSet* best_lane_set();

struct PathOptions : PathRules {
  const Guide* guide = nullptr;
  /// Without this, paths go one at a time, and are not guided.
  const LaneSet* lanes = best_lane_set();

  static PathOptions of(const RenderSettings& settings) {
    return {{settings.bounces, settings.raw, settings.exposure, !settings.raw}};
  }
};

class PathTracer final : public Shader, public PathSteps<PathTracer> {
 public:
  using Path = EyePath;

  PathTracer(Tracing& tracing, const PathOptions& options, std::unique_ptr<StoredLight> stored = nullptr);

  PathTracer(const PathTracer&) = delete;
  PathTracer& operator=(const PathTracer&) = delete;
  ~PathTracer() override;

  void shade(const CameraRays& camera, std::span<Sample> samples) override;

  // For the Walk.
  void step_together(std::span<Path> paths, std::span<const Ray> rays, std::span<const Hit> hits,
                     const std::function<void(size_t)>& alone);

  // For the steps, and the PlainShader.
  const PathOptions& options() const { return options_; }
  Walk<PathTracer, Path>& walk() { return walk_; }
  Sample& sample_at(uint32_t slot) { return samples_[slot]; }
  void cast_shadow(const Ray& ray, const ShadowLight& light) { shadows_.add(ray, light); }
  bool takes_over(Path& path, const Ray& ray, const Vertex& vertex);
  /// Takes the stored light, if there is any.
  void before_scattering(Path& path, const Vertex& vertex, const Bsdf& bsdf, const Scatter& scatter);

 private:
  PathOptions options_;
  std::unique_ptr<StoredLight> stored_;
  Walk<PathTracer, Path> walk_;
  ShadowQueue shadows_;
  std::span<Sample> samples_;
  std::unique_ptr<PlainShader> plain_;
  /// The paths that it has left.
  std::vector<uint32_t> rest_;
};

}  // namespace raywright
