// Radiosity (Goral et al. 1984): the light that bounces between patches, found once for every view.
//
// Each side of each patch casts rays to see which others it faces (Malley 1988). Those few links stand in for
// its row of the matrix of form factors, and each pass gathers light along them. Light that comes straight
// from an emitter is kept out of the solution, since the ray tracer adds it far more sharply than patches
// could.
#pragma once

#include "kernel/vertex.h"
#include "render/integrator.h"
#include "render/integrators/radiosity/patches.h"

namespace raywright {

class RadiositySolution {
 public:
  /// The world must have no instances. Only its triangles get patches; light finds its own way off the rest.
  RadiositySolution(TraceContext& tracing, const RenderSettings& settings, const ProgressSink& progress = {});

  /// Of a white surface there, from light that has bounced. Nothing if the place has no patch that can say.
  std::optional<Color> radiance_at(const Vertex& vertex) const;

  const Patches& patches() const { return patches_; }
  int passes() const { return passes_; }

  /// A side of a leaf is that leaf's number times two, plus one for its back.
  Color mean_radiance(uint32_t side) const { return radiance_[side]; }
  Vec3f normal_of(uint32_t side) const {
    return patches_.root_of(patches_.leaf(side / 2)).normal * (side % 2 == 0 ? 1.0F : -1.0F);
  }
  /// A point of that side, just off the surface.
  Vec3f point_on(uint32_t side, Vec3f weights) const;

 private:
  class Gatherer;

  /// What one ray of side `from` found. The weight is in units of kLinkUnit.
  struct Link {
    uint32_t to;
    uint16_t from;
    std::array<uint16_t, 3> weight;
  };

  /// The links of a run of sides, counted from `first`.
  struct LinkBatch {
    uint32_t first, end;
    std::vector<Link> links{};
  };

  void divide_evenly(size_t count);
  void divide_where_light_changes(size_t count);
  void solve(double effort, const ProgressSink& progress);
  void share_out_rays(double effort);
  void find_crossed_sides();
  void pass_light(const std::vector<LinkBatch>& batches);
  void spread_to_corners();

  /// The side that a vertex is on, unless it has none or that is crossed.
  std::optional<std::pair<uint32_t, Vec3f>> side_at(const Vertex& vertex) const;
  /// About 1 for an even patch.
  float size_of(size_t leaf) const;
  /// How long a patch's edges should be there, for even patches.
  float edge_near(Vec3f point) const;

  TraceContext& tracing_;
  const RenderSettings& settings_;
  Patches patches_;
  /// Around what the scene is of, without vast floors. Patches grow with their distance from it.
  Bounds3f focus_;
  float even_edge_ = 0;
  int passes_ = 0;

  // For each side.
  /// Whether another surface stands on it or against it. One value cannot hold for both sides of a wall, so
  /// rays that land there go on to the next patch. That is why no light leaks under walls or round corners.
  std::vector<uint8_t> crossed_;
  std::vector<uint16_t> rays_;
  std::vector<Color> radiance_;
  std::vector<std::array<Color, 3>> corner_radiance_;
};

}  // namespace raywright
