// Training paths leave links from cell to cell. Passing light along those, as radiosity does, tells what each
// link is worth with far less noise than the paths' own luck would (Dahm and Keller 2017).
#include "render/guide/tables.h"

#include <numeric>

#include "base/parallel.h"

namespace raywright {
namespace {

using Batches = std::span<const std::vector<GuideLink>>;

template <typename Visit>
void for_each_link(Batches batches, const Visit& visit) {
  for (const std::vector<GuideLink>& batch : batches) std::ranges::for_each(batch, visit);
}

/// The mean radiance that reaches each slot, but for what sampling the lights finds, and the variance of a
/// path's estimate of that.
class ArrivingLight {
 public:
  explicit ArrivingLight(Batches batches) {
    constexpr int kBounces = 4;
    for (int pass = 0; pass < kBounces; ++pass) {
      std::vector<Vec3f> sums(GuideGrid::kSlots);
      for_each_link(batches, [&](const GuideLink& link) {
        if (link.leaf >= 0) sums[link.from] += Vec3f{1, worth(link), mean_square(link)} * (1 / link.density);
      });
      for (size_t slot = 0; slot < sums.size(); ++slot) {
        if (!(sums[slot].x > 0)) continue;
        const float mean = sums[slot].y / sums[slot].x;
        moments_[slot] = {mean,
                          std::min(sums[slot].z / sums[slot].x - square(mean), kMostVariance * square(mean))};
      }
    }
  }

  float worth(const GuideLink& link) const { return link.direct + link.albedo * moments_[link.to].x; }
  float mean_square(const GuideLink& link) const {
    return square(worth(link)) + square(link.albedo) * moments_[link.to].y;
  }
  float capped(const GuideLink& link) const {
    return std::min(mean_square(link), square(kMostTimes * mean(link.from)));
  }
  float mean(int slot) const { return moments_[slot].x; }

 private:
  /// Beside the slot's mean, so that one lucky link cannot take over its guess.
  static constexpr float kMostVariance = 8, kMostTimes = 100;

  std::vector<Vec2f> moments_ = std::vector<Vec2f>(GuideGrid::kSlots);
};

struct Tally {
  float squares = 0, count = 0;
};

/// Makes a tree whose leaves have chances in proportion to the weights.
void fill_tree(std::span<const float> weights, size_t tree, LearntGuide::Trees& trees) {
  const float total = std::reduce(weights.begin(), weights.end());
  std::vector<float> level(weights.size());
  for (size_t i = 0; i < level.size(); ++i)
    trees.leaf_chances[tree * level.size() + i] = level[i] = weights[i] / total;
  for (size_t count = level.size() / 4; count > 0; count /= 4) {
    for (size_t i = 0; i < count; ++i) {
      const float lower = level[4 * i] + level[4 * i + 1], upper = level[4 * i + 2] + level[4 * i + 3];
      trees.nodes[tree * (level.size() / 3) + count / 3 + i] = {share_of(lower, upper),
                                                                share_of(level[4 * i], level[4 * i + 1]),
                                                                share_of(level[4 * i + 2], level[4 * i + 3])};
      level[i] = lower + upper;
    }
  }
}

/// Each leaf's mean square, over the mean of all. One with few links borrows from those around it, in the
/// shape of `prior`.
std::vector<float> smoothed(std::span<const Tally> leaves, std::span<const float> prior) {
  constexpr float kBorrowedLinks = 8;
  const size_t count = leaves.size();
  // A binary tree, whose root is at 1, of the light that was found over that which the prior expects.
  std::vector<Tally> nodes(2 * count);
  for (size_t i = 0; i < count; ++i) nodes[count + i] = {leaves[i].squares, leaves[i].count * prior[i]};
  for (size_t i = count - 1; i > 0; --i)
    nodes[i] = {nodes[2 * i].squares + nodes[2 * i + 1].squares, nodes[2 * i].count + nodes[2 * i + 1].count};
  std::vector<float> ratios(2 * count);
  ratios[1] = nodes[1].squares / nodes[1].count;
  if (!(ratios[1] > 0 && ratios[1] < 0x1p100F)) return {prior.begin(), prior.end()};
  for (size_t i = 2; i < 2 * count; ++i)
    ratios[i] = (nodes[i].squares + kBorrowedLinks * ratios[i / 2]) / (nodes[i].count + kBorrowedLinks);
  std::vector<float> means(count);
  for (size_t i = 0; i < count; ++i) means[i] = ratios[count + i] / ratios[1] * prior[i];
  const float mean = std::reduce(means.begin(), means.end()) / static_cast<float>(count);
  for (float& own : means) own /= mean;
  return means;
}

/// A cell is a slot of the fine grid that has links enough. Slots that have too few share a cell for their
/// slot of the coarse grid.
class CellList {
 public:
  explicit CellList(Batches batches) {
    constexpr int kFewLinks = 64, kFewCoarse = 32;
    std::vector<int> counts(GuideGrid::kSlots), coarse_counts = counts, coarse_slots = counts;
    for_each_link(batches, [&](const GuideLink& link) {
      ++counts[link.from];
      ++coarse_counts[link.coarse_from];
      coarse_slots[link.from] = link.coarse_from;
    });
    for (size_t slot = 0; slot < counts.size(); ++slot) {
      if (coarse_counts[slot] >= kFewCoarse) coarse[slot] = add(0);
    }
    first_fine = parents.size();
    for (size_t slot = 0; slot < counts.size(); ++slot) {
      if (counts[slot] > 0)
        fine[slot] = counts[slot] >= kFewLinks ? add(coarse[coarse_slots[slot]]) : coarse[coarse_slots[slot]];
    }
  }

  /// Calls `visit` with each cell that the link counts for.
  template <typename Visit>
  void for_each_cell(const GuideLink& link, const Visit& visit) const {
    if (coarse[link.coarse_from] != 0) visit(coarse[link.coarse_from]);
    if (static_cast<size_t>(fine[link.from]) >= first_fine) visit(fine[link.from]);
  }

  /// By slot.
  std::vector<int> fine = std::vector<int>(GuideGrid::kSlots), coarse = fine;
  /// By cell: the coarse one around it, or 0. The coarse ones come first.
  std::vector<int> parents{0};
  size_t first_fine;

 private:
  int add(int parent) {
    parents.push_back(parent);
    return static_cast<int>(parents.size() - 1);
  }
};

void make_room(LearntGuide::Trees& trees, size_t count) {
  trees.nodes.resize(count * trees.view().nodes_each());
  trees.leaf_chances.resize(count * trees.view().leaves_each());
}

void fill_directions(Batches batches, const CellList& cells, LearntGuide::Trees& trees,
                     std::vector<float>& worths) {
  // What training missed would be a firefly, were it seldom sampled.
  constexpr float kEvenShare = 0.45F, kFewLinks = 16;
  worths.assign(cells.parents.size(), 0);
  const ArrivingLight arriving(batches);
  trees.levels = Guide::kDirectionLevels;
  make_room(trees, cells.parents.size());
  const size_t leaves = trees.view().leaves_each();
  std::vector<Tally> tallies(trees.leaf_chances.size());
  for_each_link(batches, [&](const GuideLink& link) {
    if (link.leaf < 0) return;
    cells.for_each_cell(link, [&](size_t cell) {
      Tally& own = tallies[cell * leaves + link.leaf];
      own = {own.squares + arriving.capped(link), own.count + 1};
    });
  });
  std::vector<std::vector<float>> priors(cells.first_fine);
  const std::vector<float> even(leaves, 1);
  const auto fill = [&](size_t cell) {
    std::vector<float> weights = smoothed(std::span(tallies).subspan(cell * leaves, leaves),
                                          cell < cells.first_fine ? even : priors[cells.parents[cell]]);
    Tally all;
    for (const Tally& own : std::span(tallies).subspan(cell * leaves, leaves))
      all = {all.squares + own.squares, all.count + own.count};
    // The guide sends links where the light is, so the leaves count alike.
    float expected = 0;
    for (size_t i = 0; i < leaves; ++i) expected += tallies[cell * leaves + i].count * weights[i];
    if (all.count >= kFewLinks && all.squares < kInfinity) worths[cell] = std::sqrt(all.squares / expected);
    if (cell < cells.first_fine) priors[cell] = weights;
    // The best pdf is the root of the mean square (Rath et al. 2020).
    for (float& weight : weights) weight = std::sqrt(weight);
    const float mean = std::reduce(weights.begin(), weights.end()) / static_cast<float>(leaves);
    for (float& weight : weights) weight = mix(weight, mean, kEvenShare);
    fill_tree(weights, cell, trees);
  };
  parallel_for(cells.first_fine, 64, fill);
  parallel_for(cells.parents.size() - cells.first_fine, 64, [&](size_t i) { fill(cells.first_fine + i); });
}

/// A cluster's weight is the root of the mean square of what it alone would give. The chances that training
/// had keep a share.
void fill_clusters(Batches batches, const CellList& cells, size_t clusters, LearntGuide::Trees& trees) {
  constexpr float kEarlierShare = 0.1F, kEvenShare = 0.05F, kLinksToTrust = 4;
  make_room(trees, cells.parents.size());
  const size_t leaves = trees.view().leaves_each();
  std::vector<Tally> tallies(trees.leaf_chances.size());
  for_each_link(batches, [&](const GuideLink& link) {
    if (link.cluster == GuideLink::kNoCluster) return;
    cells.for_each_cell(link, [&](size_t cell) {
      Tally& own = tallies[cell * leaves + link.cluster];
      own = {own.squares + square(link.from_emitter), own.count + 1};
    });
  });
  const auto fill = [&](size_t cell) {
    const std::span<const Tally> own = std::span(tallies).subspan(cell * leaves, clusters);
    const auto found = [](const Tally& tally) { return std::sqrt(tally.squares * tally.count); };
    float count = 0, light = 0;
    for (const Tally& tally : own) {
      count += tally.count;
      light += found(tally);
    }
    const bool has_light = light > 0 && light < kInfinity;
    const float trust = count / (count + kLinksToTrust * static_cast<float>(clusters));
    std::vector<float> weights(leaves);
    for (size_t i = 0; i < clusters; ++i) {
      const float even = 1 / static_cast<float>(clusters), earlier = count > 0 ? own[i].count / count : even;
      const float around =
          cell < cells.first_fine ? earlier : trees.leaf_chances[cells.parents[cell] * leaves + i];
      weights[i] =
          mix(mix(mix(around, has_light ? found(own[i]) / light : around, trust), earlier, kEarlierShare),
              even, kEvenShare);
    }
    fill_tree(weights, cell, trees);
  };
  parallel_for(cells.first_fine, 64, fill);
  parallel_for(cells.parents.size() - cells.first_fine, 64, [&](size_t i) { fill(cells.first_fine + i); });
}

}  // namespace

void cluster_emitters(const LightBvh& emitters, LearntGuide& guide) {
  constexpr size_t kMostClusters = 64;
  if (emitters.emitters.size() < 2) return;
  std::vector<uint32_t>& nodes = guide.cluster_nodes = {0};
  while (nodes.size() < kMostClusters) {
    const auto brightest = std::ranges::max_element(nodes, {}, [&](uint32_t node) {
      return emitters.nodes[node].second_child == kNone ? -1 : emitters.nodes[node].cluster.intensity;
    });
    const uint32_t second = emitters.nodes[*brightest].second_child;
    if (second == kNone) break;
    ++*brightest;
    nodes.insert(brightest + 1, second);
  }
  for (const uint32_t leaf : emitters.leaves)
    guide.emitter_clusters.push_back(
        static_cast<int>(std::ranges::upper_bound(nodes, leaf) - nodes.begin() - 1));
}

std::vector<GuideLink> links_of(const PathLog& log, std::span<const int> emitter_clusters) {
  const auto finite = [](float value) { return value >= 0 && value < 0x1p48F ? value : 0; };
  // For each vertex, and weighed by the throughput: what its ray finds up to the next matte vertex, and what
  // leaves that one.
  struct Beyond {
    float light = 0, leaving = 0;
    uint16_t slot = 0;
  };
  std::vector<Beyond> beyond(log.vertices.size());
  std::vector<GuideLink> links;
  links.reserve(beyond.size());
  for (size_t i = beyond.size() - 1; log.vertices[i].parent != kNone; --i) {
    const LoggedVertex& vertex = log.vertices[i];
    Beyond own = beyond[i];
    own.light += log.found(i);
    const float from_emitter = log.light(i, PathLog::kFromEmitter);
    links.push_back({vertex.slot, vertex.coarse_slot, own.slot,
                     static_cast<int16_t>(vertex.leaving > 0 && !vertex.is_last ? vertex.leaf : -1),
                     finite(own.light / vertex.leaving), finite(own.leaving / vertex.leaving), vertex.density,
                     finite(from_emitter / vertex.arriving),
                     vertex.emitter < 0 || emitter_clusters.empty()
                         ? GuideLink::kNoCluster
                         : static_cast<uint8_t>(emitter_clusters[vertex.emitter])});
    // Where a vertex is mostly glossy, its cell's mean says little, and the link goes on past it.
    constexpr float kMatteShare = 0.25F, kNarrowLobe = 4;
    if (vertex.matte > kMatteShare * vertex.arriving ||
        (vertex.matte > 0 && vertex.leaf >= 0 && vertex.density < kNarrowLobe))
      own = {0, vertex.matte, vertex.slot};
    own.light += from_emitter + log.light(i, PathLog::kFromSky);
    beyond[vertex.parent] = own;
  }
  return links;
}

void fill_guide(Batches batches, LearntGuide& guide) {
  const CellList cells(batches);
  guide.cells = cells.fine;
  fill_directions(batches, cells, guide.directions, guide.worths);
  if (guide.emitter_clusters.empty()) return;
  const size_t clusters = std::ranges::max(guide.emitter_clusters) + 1;
  guide.clusters.levels = static_cast<int>(std::bit_width(clusters - 1) + 1) / 2;
  guide.cluster_nodes.resize(guide.clusters.view().leaves_each());
  fill_clusters(batches, cells, clusters, guide.clusters);
}

}  // namespace raywright
