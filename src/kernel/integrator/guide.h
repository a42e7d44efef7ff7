// Path guiding: where the light comes from, as render/guide/ has learnt it.
//
// Surfaces are sorted into cells by place and normal. Each cell has a tree that warps the two random numbers
// of a matte lobe towards the directions that pay (Clarberg et al. 2005), and one that chooses among clusters
// of emitters by what they were seen to give (Donikian et al. 2006). Everything keeps some chance, and the
// path's weight undoes it, so there is no bias however poor the guess.
#pragma once

#include "kernel/bsdf.h"
#include "kernel/light/emitter_sampling.h"

namespace raywright {

/// The chances of the lower half of a square along x, and then along y within each half.
template <typename F>
struct QuadNodeOf {
  F lower_x, lower_y_of_lower, lower_y_of_upper;
  F unused = 0;
};

/// Full quadtrees of one depth, each a distribution over its leaves. Those are numbered in Morton order.
struct QuadTrees {
  int levels = 0;
  /// Of each tree in turn, level by level.
  std::span<const QuadNodeOf<float>> nodes{};
  std::span<const float> leaf_chances{};

  RW_KERNEL int leaves_each() const { return 1 << 2 * levels; }
  RW_KERNEL int nodes_each() const { return leaves_each() / 3; }

  /// Leaves the numbers uniform again. They may be one and the same.
  template <typename F>
  RW_KERNEL Like<int, F> draw(Like<int, F> tree, F& x, F& y) const {
    using Index = Like<int, F>;
    Index leaf = 0;
    for (int level = 0; level < levels; ++level) {
      const QuadNodeOf<F> node =
          gather_struct(nodes.data(), tree * nodes_each() + (1 << 2 * level) / 3 + leaf);
      const MaskOf<F> is_lower = choose(node.lower_x, x);
      leaf =
          leaf * 4 + pick(is_lower, Index(0), Index(2)) +
          pick(choose(pick(is_lower, node.lower_y_of_lower, node.lower_y_of_upper), y), Index(0), Index(1));
    }
    return leaf;
  }

  template <typename Index>
  RW_KERNEL Like<float, Index> chance_of(Index tree, Index leaf) const {
    return gather(leaf_chances.data(), tree * leaves_each() + leaf);
  }
};

/// Cells are hashed. Two that share a slot share their guess, which is then only less good.
struct GuideGrid {
  static constexpr int kSlots = 1 << 16;

  float cells_per_unit = 0;

  template <typename F>
  RW_KERNEL Like<int, F> slot_of(Vec3<F> position, Vec3<F> normal) const {
    constexpr float kFar = 0x1p20F;
    const auto cell = [&](F x) {
      // Walls often stand on round numbers, and should not lie between two cells.
      return convert<uint32_t>(
          convert<int>(min(max(F(0), x * cells_per_unit + (kFar / 2 + 0.375F)), F(kFar))));
    };
    const auto slant = [](F x) { return convert<uint32_t>(convert<int>(x * 1.4F + 2.5F)); };
    // A shading frame turns over with this sign.
    const auto facing =
        slant(normal.x) + slant(normal.y) * 4 + slant(normal.z) * 16 + slant(copysign(F(1), normal.z)) * 64;
    const auto key = cell(position.x) * 0x8da6b343U + cell(position.y) * 0xd8163841U +
                     cell(position.z) * 0xcb1ab31fU + facing;
    return convert<int>(scatter_bits(key) & uint32_t{kSlots - 1});
  }
};

/// It may be empty, and so may either of its parts. Cell 0 is for wherever nothing is known.
struct Guide {
  static constexpr int kDirectionLevels = 4;

  GuideGrid grid{};
  /// For each slot.
  std::span<const int> cells{};
  QuadTrees directions{}, clusters{};
  /// Each cluster's node of the light BVH, and each emitter's cluster.
  std::span<const uint32_t> cluster_nodes{};
  std::span<const int> emitter_clusters{};
  /// For each cell, the root mean square of the light that a path finds by going on from there; 0 if unknown.
  std::span<const float> worths{};

  template <typename F>
  RW_KERNEL Like<int, F> cell_of(const VertexOf<F>& vertex) const {
    if (cells.empty()) return 0;
    return gather(cells.data(), grid.slot_of(vertex.surface.position, vertex.frame.z));
  }

  /// The leaf whose numbers give a cosine-weighted lobe that direction.
  template <typename F>
  RW_KERNEL static Like<int, F> leaf_towards(Vec3<F> in) {
    const F turns = turns_of(in.y, in.x);
    const auto spaced = [](F unit) {
      Like<int, F> bits = cell_at(unit, 1 << kDirectionLevels);
      bits = (bits | bits << 2) & 0x33;
      return (bits | bits << 1) & 0x55;
    };
    return spaced(turns - floor(turns)) << 1 | spaced(1 - square(in.z));
  }

  template <typename F, typename Kinds>
  RW_STAGE F pdf(Like<int, F> cell, const BsdfOf<F, Kinds>& bsdf, const Vec3<F>& in, F unguided) const {
    if (directions.levels == 0 || !any(bsdf.matte_chance() > 0)) return unguided;
    return pdf_in_leaf(cell, leaf_towards(in), bsdf, in, unguided);
  }

  template <typename F, typename Kinds>
  RW_STAGE BsdfSampleOf<F> sample(Like<int, F> cell, const BsdfOf<F, Kinds>& bsdf, Vec2<F> u,
                                  F& scale) const {
    using Index = Like<int, F>;
    const F chance = bsdf.matte_chance();
    if (directions.levels == 0 || !any(chance > 0)) return bsdf.sample(u);
    const MaskOf<F> is_matte = u.x >= 1 - chance && chance > 0;
    Vec2<F> own{pick(is_matte, min((u.x - (1 - chance)) / chance, F(kBelowOne)), F(0)), u.y};
    Index leaf = directions.draw(cell, own.x, own.y);
    const auto place = [](Index bits, F within) {
      bits = bits & 0x55;
      bits = (bits | bits >> 1) & 0x33;
      return min((convert<float>((bits | bits >> 2) & 0x0f) + within) * (1.0F / (1 << kDirectionLevels)),
                 F(kBelowOne));
    };
    u = pick(is_matte,
             Vec2<F>{min(1 - chance + chance * place(leaf >> 1, own.x), F(kBelowOne)), place(leaf, own.y)},
             u);
    const BsdfSampleOf<F> plain = bsdf.sample(u);
    const MaskOf<F> is_spread = plain.pdf > 0 && plain.pdf < kInfinity;
    if (any(is_spread && !is_matte)) leaf = pick(is_matte, leaf, leaf_towards(plain.in));
    const F pdf = pdf_in_leaf(cell, leaf, bsdf, plain.in, plain.pdf);
    const F ratio = pick(is_spread, pdf / plain.pdf, F(1));
    scale *= ratio;
    return {plain.in, plain.weight * (1 / ratio), pdf};
  }

  /// Leaves `u` uniform again.
  template <typename F>
  RW_KERNEL ClusterChoiceOf<F> choose_cluster(Like<int, F> cell, F& u) const {
    if (clusters.levels == 0) return {};
    F own = u;
    const Like<int, F> cluster = clusters.draw(cell, own, own);
    u = pick(cell > 0, own, u);
    return choice_of<F>(cell, cluster);
  }

  /// What choose_cluster gives where it leads to the surface's emitter.
  template <typename F>
  RW_KERNEL ClusterChoiceOf<F> cluster_of(Like<int, F> cell, const SurfacePointOf<F>& surface,
                                          MaskOf<F> lanes) const {
    if (clusters.levels == 0) return {};
    return choice_of<F>(cell, gather(emitter_clusters.data(), filled(lanes, outer_emitter(surface))));
  }

 private:
  template <typename F, typename Kinds>
  RW_KERNEL F pdf_in_leaf(Like<int, F> cell, Like<int, F> leaf, const BsdfOf<F, Kinds>& bsdf,
                          const Vec3<F>& in, F unguided) const {
    const F density = directions.chance_of(cell, leaf) * static_cast<float>(directions.leaves_each());
    return pick(unguided > 0, unguided + bsdf.matte_chance() * (density - 1) * max(in.z, F(0)) * kInvPi,
                F(0));
  }

  template <typename F>
  RW_KERNEL ClusterChoiceOf<F> choice_of(Like<int, F> cell, Like<int, F> cluster) const {
    return pick(cell > 0,
                ClusterChoiceOf<F>{gather(cluster_nodes.data(), cluster), clusters.chance_of(cell, cluster)},
                ClusterChoiceOf<F>{});
  }
};

}  // namespace raywright
