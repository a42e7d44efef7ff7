// Path guiding: where the light comes from, learnt before the render, for scenes in which it is hard to find.
//
// Surfaces are sorted into cells by place and normal. Each cell has a tree that warps the two random numbers
// of a diffuse bounce towards the directions that pay (Clarberg et al. 2005). Every direction keeps some
// chance, and the path's weight undoes the warp, so there is no bias however poor the guess.
#pragma once

#include "math/warp.h"
#include "render/integrator.h"

namespace raywright {

struct Guide {
  /// Each halves the square of random numbers, across x and y in turn.
  static constexpr int kLevels = 6;
  static constexpr int kBins = 1 << kLevels;
  /// Cells are hashed. Two that share a slot share their guess, which is then only less good.
  static constexpr int kSlots = 1 << 16;

  template <typename F>
  Like<int, F> slot_of(Vec3<F> position, Vec3<F> normal) const {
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

  /// Returns the pdf of the new numbers.
  template <typename F>
  F warp(Vec3<F> position, Vec3<F> normal, Vec2<F>& u) const {
    const Like<int, F> tree = gather(tree_starts.data(), slot_of(position, normal));
    Like<int, F> node = 1;
    Vec2<F> corner;
    F pdf = kBins;
    float width = 1;
    for (int level = 0; level < kLevels; ++level) {
      if (level % 2 == 0) width /= 2;
      const F chance = gather(lower_chances.data(), tree + node);
      const auto lower = choose(chance, level % 2 == 0 ? u.x : u.y);
      pdf *= pick(lower, chance, 1 - chance);
      (level % 2 == 0 ? corner.x : corner.y) += pick(lower, F(0), F(width));
      node = node * 2 + pick(lower, Like<int, F>(0), Like<int, F>(1));
    }
    u = {min(corner.x + u.x * width, F(kBelowOne)), min(corner.y + u.y * width, F(kBelowOne))};
    return pdf;
  }

  float cells_per_unit;
  /// For each slot. The first tree is even.
  std::vector<int> tree_starts{};
  /// kBins for each tree, whose root is at 1.
  std::vector<float> lower_chances{};
};

/// Nothing where it would not repay the time. It does not depend on the number of threads.
std::optional<Guide> learn_guide(const RenderContext& context, const RenderSettings& settings);

}  // namespace raywright
