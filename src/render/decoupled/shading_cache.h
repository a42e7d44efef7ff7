// The light on what one camera sees, known at a grid of points.
#pragma once

#include "render/decoupled/atrous_filter.h"
#include "render/decoupled/camera_tracer.h"
#include "render/decoupled/effort.h"

namespace raywright {

class ShadingCache {
 public:
  /// Traces its paths.
  ShadingCache(const RenderContext& context, const RenderSettings& settings, uint32_t seed);
  ShadingCache(const ShadingCache&) = delete;
  ShadingCache& operator=(const ShadingCache&) = delete;
  ~ShadingCache() = default;

  /// Frames that lie equally far before and after this one. The light's steady change cancels between them.
  struct Pair {
    const ShadingCache &before, &after;
  };
  /// Its light without the noise, with help from the same points in other frames, the nearest first.
  LightEstimates denoised(std::span<const Pair> pairs) const;

  /// Whether the tile has the subject or a clear shadow in or near it. The rest is plain backdrop.
  bool is_busy(int column, int row) const { return busy_.at(column, row) != 0; }

  struct Lookup {
    Color light;
    /// Whether no point nearby is like the sample, so that the light is only a guess.
    bool is_miss = false;
  };
  /// For a sample at a place in the picture, in pixels.
  Lookup light_at(const LightEstimates& lighting, const VisibilitySample& sample, Vec2f place) const;
  /// The share of the light that is left on plain backdrop.
  Color faint_shadow_at(Vec2f place) const { return faint_at(place).color; }

 private:
  std::vector<Pixel> find_busy_tiles(const View& view, std::span<CameraTracer> tracers);
  /// What was traced at a point, if that is in view.
  std::optional<LightEstimate> reproject(const ShadingPoint& shading_point) const;
  LightEstimate with_reprojection(size_t point, std::span<const Pair> pairs) const;
  Lookup light_from_grid(const LightEstimates& lighting, const ShadingPoint& shading_point,
                         Vec2f place) const;
  Lookup light_of_most_similar(const LightEstimates& lighting, const ShadingPoint& shading_point,
                               size_t near) const;
  Rgba faint_at(Vec2f place) const;

  DecoupledEffort effort_;
  Image<uint8_t> busy_;
  /// For each tile. Alpha is 1 where the grid is to be used instead.
  Image<Rgba> faint_;
  std::optional<ShadingGrid> grid_;
  std::optional<AtrousFilter> filter_;
  LightEstimates traced_;
};

}  // namespace raywright
