// From uniform numbers in [0, 1) to other distributions.
#pragma once

#include <span>

#include "math/turns.h"

namespace raywright {

template <typename F = float>
RW_KERNEL Vec2<F> sample_disk(Vec2<F> u) {
  return on_circle(u.x) * sqrt(u.y);
}

/// About +z, with density cosine / pi.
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

/// In (-1, 1), with density 1 - |x|.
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

/// One cell of a table for drawing cells in proportion to their weights. A table has one entry more than
/// cells.
struct TableCell {
  /// The chance of all the cells before this one.
  float below;
  /// Where to start looking, for a number that falls in this cell's equal share of [0, 1) (Chen and Asau
  /// 1974).
  uint32_t guide;
};

/// Fills `table` and returns the sum of the weights. If that is 0, all cells are equally likely.
double fill_table(std::span<const float> weights, std::span<TableCell> table);

RW_KERNEL float chance_of(std::span<const TableCell> table, uint32_t cell) {
  return table[cell + 1].below - table[cell].below;
}

/// Inverts the distribution, which keeps stratified numbers stratified. `u` becomes the place within the
/// cell.
RW_KERNEL uint32_t sample_table(std::span<const TableCell> table, float& u) {
  uint32_t cell =
      table[static_cast<uint32_t>(static_cast<double>(u) * static_cast<double>(table.size() - 1))].guide;
  while (table[cell + 1].below <= u) ++cell;
  u = std::min((u - table[cell].below) / chance_of(table, cell), kBelowOne);
  return cell;
}

/// The weight of a sample drawn with density `used` where another way had `other` (Veach's power heuristic).
template <typename F>
RW_KERNEL F mis_weight(F used, std::type_identity_t<F> other) {
  return 1 / (1 + square(other / used));
}

}  // namespace raywright
