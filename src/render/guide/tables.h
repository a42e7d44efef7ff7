// From what training paths have found to a guide's trees.
#pragma once

#include "render/guide/path_log.h"

namespace raywright {

/// A guide, and the memory that it points into.
struct LearntGuide {
  struct Trees {
    int levels = 0;
    std::vector<QuadNodeOf<float>> nodes{};
    std::vector<float> leaf_chances{};

    QuadTrees view() const { return {levels, nodes, leaf_chances}; }
  };

  GuideGrid grid{};
  std::vector<int> cells{};
  Trees directions{}, clusters{};
  std::vector<uint32_t> cluster_nodes{};
  std::vector<int> emitter_clusters{};
  std::vector<float> worths{};

  Guide view() const {
    return {grid, cells, directions.view(), clusters.view(), cluster_nodes, emitter_clusters, worths};
  }
};

/// What one vertex of a training path has found.
struct GuideLink {
  static constexpr uint8_t kNoCluster = 255;

  uint16_t from, coarse_from, to;
  /// -1 if no matte lobe could have sent it that way.
  int16_t leaf;
  /// What comes back along it is `direct`, plus `albedo` times the light that reaches the cell `to`.
  float direct, albedo;
  /// Over a cosine-weighted lobe's.
  float density;
  /// The estimate that sampling an emitter gave.
  float from_emitter;
  uint8_t cluster;
};

/// Parts the emitters into the guide's clusters.
void cluster_emitters(const LightBvh& emitters, LearntGuide& guide);

std::vector<GuideLink> links_of(const PathLog& log, std::span<const int> emitter_clusters);

/// Fills in the cells and their trees.
void fill_guide(std::span<const std::vector<GuideLink>> batches, LearntGuide& guide);

}  // namespace raywright
