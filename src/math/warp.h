// From uniform numbers in [0, 1) to other distributions.
#pragma once

#include <array>
#include <span>

#include "math/turns.h"

namespace raywright {

template <typename F = float>
RW_KERNEL Vec2<F> sample_disk(Vec2<F> u) {
  return on_circle(u.x) * sqrt(u.y);
}

/// About +z, with pdf cosine / pi.
template <typename F = float>
RW_KERNEL Vec3<F> sample_cosine_hemisphere(Vec2<F> u) {
  const Vec2<F> disk = sample_disk(u);
  return {disk.x, disk.y, sqrt(1 - u.y)};
}

/// Uniform over the cap of the unit sphere that reaches `depth` down from z = 1; 2 is the whole sphere.
template <typename F = float>
RW_KERNEL Vec3<F> sample_cap(Vec2<F> u, std::type_identity_t<F> depth) {
  const F drop = u.y * depth;
  const Vec2<F> ring = on_circle(u.x) * safe_sqrt(drop * (2 - drop));
  return {ring.x, ring.y, 1 - drop};
}

/// The weights of a triangle's corners, evenly over it (Heitz 2019, "A low-distortion map between triangle
/// and square").
template <typename F = float>
RW_KERNEL Vec3<F> sample_triangle(Vec2<F> u) {
  const F half = min(u.x, u.y) * 0.5F;
  return {1 - (u.x - half) - (u.y - half), u.x - half, u.y - half};
}

/// In (-1, 1), with pdf 1 - |x|.
template <typename F>
RW_KERNEL F sample_tent(F u) {
  const F centred = 2 * u - 1;
  return copysign(1 - sqrt(1 - abs(centred)), centred);
}

/// True with the given chance. `u` is stretched back over [0, 1), to be used again.
template <typename F>
RW_KERNEL Like<bool, F> choose(std::type_identity_t<F> chance, F& u) {
  const auto chosen = u < chance;
  u = min(pick(chosen, u, u - chance) / pick(chosen, chance, 1 - chance), F(kBelowOne));
  return chosen;
}

/// Picks one of some chances that add up to 1, by `u.x`. Calls `visit(choice, u, lanes)` for each that was
/// picked, with `u.x` stretched back over [0, 1).
template <typename F, size_t kCount, typename Visit>
RW_KERNEL void for_each_choice(const std::array<F, kCount>& chances, Vec2<F> u, const Visit& visit) {
  F below = 0;
  for (size_t i = 0; i < kCount; ++i) {
    const F above = below + chances[i];
    if (const MaskOf<F> lanes = u.x >= below && u.x < above; any(lanes)) {
      const F stretched = min(pick(lanes, (u.x - below) / chances[i], F(0)), F(kBelowOne));
      visit(static_cast<int>(i), Vec2<F>{stretched, u.y}, lanes);
    }
    below = above;
  }
}

/// One cell of a table for drawing cells in proportion to their weights. A table has one entry more than
/// cells.
struct TableCell {
  /// The chance of all the cells before this one.
  float below;
  /// A number in this cell's equal share of [0, 1) draws a cell from this guide to the next one's (Chen and
  /// Asau 1974).
  uint32_t guide;
};

/// Fills `table` and returns the sum of the weights. If that is 0, all cells are equally likely.
double fill_table(std::span<const float> weights, std::span<TableCell> table);

/// Which of `count` equal parts of [0, 1] holds `unit`; 0 for NaN.
template <typename F>
RW_KERNEL Like<int, F> cell_at(F unit, int count) {
  return convert<int>(min(max(F(0), unit * static_cast<float>(count)), F(static_cast<float>(count - 1))));
}

template <typename Index>
RW_KERNEL Like<float, Index> chance_at(const TableCell* table, Index cell) {
  return gather(&table->below, 2 * cell + 2) - gather(&table->below, 2 * cell);
}

/// Inverts the distribution of the `count` cells from `first`, which keeps stratified numbers stratified. `u`
/// becomes the place within the cell, and `chance` is multiplied by the cell's.
template <typename F>
RW_KERNEL Like<int, F> draw_cell(const TableCell* table, Like<int, F> first, int count, F& u, F& chance) {
  using Index = Like<int, F>;
  const Index share = first + cell_at(u, count);
  Index cell = first + convert<int>(gather(&table->guide, 2 * share));
  Index last = first + convert<int>(gather(&table->guide, 2 * share + 2));
  while (any(cell < last)) {
    const Index middle = (cell + last + 1) >> 1;
    const MaskOf<F> is_past = u >= gather(&table->below, 2 * middle);
    cell = pick(is_past, middle, cell);
    last = pick(is_past, last, middle - 1);
  }
  const F above = gather(&table->below, 2 * cell + 2);
  const F below = gather(&table->below, 2 * cell);
  u = min((u - below) / (above - below), F(kBelowOne));
  chance *= above - below;
  return cell - first;
}

RW_KERNEL float chance_of(std::span<const TableCell> table, uint32_t cell) {
  return chance_at(table.data(), static_cast<int>(cell));
}

RW_KERNEL uint32_t sample_table(std::span<const TableCell> table, float& u) {
  float chance = 1;
  return static_cast<uint32_t>(draw_cell(table.data(), 0, static_cast<int>(table.size()) - 1, u, chance));
}

/// The weight of a sample drawn with pdf `used` where another way had `other` (Veach's power heuristic).
template <typename F>
RW_KERNEL F mis_weight(F used, std::type_identity_t<F> other) {
  return 1 / (1 + square(other / used));
}

}  // namespace raywright
