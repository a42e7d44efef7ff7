// Path tracing on the CPU, and what other methods may add to it.
#pragma once

#include "kernel/integrator/camera_path.h"
#include "render/integrator.h"

namespace raywright {

/// Light that has bounced already, known beforehand: from photons or from patches. Where it is known, paths
/// go on only for what a matte surface would not reflect.
class StoredLight {
 public:
  StoredLight() = default;
  StoredLight(const StoredLight&) = delete;
  StoredLight& operator=(const StoredLight&) = delete;
  virtual ~StoredLight() = default;

  /// What the path gains here, before it goes on by `sample`. Lowers its shares by what that stands for.
  Color take(CameraPathState& path, const Vertex& vertex, const Bsdf& bsdf, const BsdfSample& sample,
             const PathRules& rules);

  /// What the BSDF's matte part reflects of the light that has bounced from once to `bounces` times; nothing
  /// if that is not known here.
  virtual std::optional<Color> reflected(const PathState& path, const Vertex& vertex, const Bsdf& bsdf,
                                         int bounces) = 0;

  /// The same, of only the light that has come by way of mirrors and glass alone. If this is known, a path's
  /// first matte surface takes it, and the rest from the next such surface, where blotches do not show
  /// (Jensen 1996).
  virtual std::optional<Color> caustics(const Vertex& /*vertex*/, const Bsdf& /*bsdf*/, int /*bounces*/) {
    return std::nullopt;
  }
};

class PathLog;

struct PathOptions : PathRules {
  /// If there is one, it takes the light in place of the samples.
  PathLog* log = nullptr;
  /// Unless there is one, it goes by how many paths of the batch are left.
  std::optional<float> fixed_roulette_threshold{};

  static PathOptions of(const RenderSettings& settings, const RayCone& cone = {}) {
    return {{settings.bounces, settings.raw, settings.exposure, !settings.raw, false, cone}};
  }
};

/// For the paths of a pixel's samples.
RayCone ray_cone(const View& view, const RenderSettings& settings);

/// One thread's. It uses the widest registers that there are, unless there is stored light.
std::unique_ptr<IntegratorState> make_path_state(TraceContext& tracing, const PathOptions& options,
                                                 std::unique_ptr<StoredLight> stored = nullptr);

}  // namespace raywright
