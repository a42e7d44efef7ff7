// From uniform numbers in [0, 1) to other distributions.
#pragma once

#include <span>

#include "math/turns.h"

namespace raywright {

RW_KERNEL Vec2f sample_disk(Vec2f u) {
  return on_circle(u.x) * std::sqrt(u.y);
}

/// About +z, with density cosine / pi.
RW_KERNEL Vec3f sample_cosine_hemisphere(Vec2f u) {
  const Vec2f disk = sample_disk(u);
  return {disk.x, disk.y, std::sqrt(1 - u.y)};
}

/// Uniform over the cap of the unit sphere that reaches `depth` down from z = 1; 2 is the whole sphere.
RW_KERNEL Vec3f sample_cap(Vec2f u, float depth) {
  const float drop = u.y * depth;
  const Vec2f ring = on_circle(u.x) * safe_sqrt(drop * (2 - drop));
  return {ring.x, ring.y, 1 - drop};
}

/// The weights of a triangle's corners, evenly over it (Heitz 2019, "A low-distortion map between triangle
/// and square").
RW_KERNEL Vec3f sample_triangle(Vec2f u) {
  const Vec2f place = u.y > u.x ? Vec2f{u.x / 2, u.y - u.x / 2} : Vec2f{u.x - u.y / 2, u.y / 2};
  return {1 - place.x - place.y, place.x, place.y};
}

/// In (-1, 1), with density 1 - |x|.
RW_KERNEL float sample_tent(float u) {
  const float centred = 2 * u - 1;
  return std::copysign(1 - std::sqrt(1 - std::abs(centred)), centred);
}

/// True with the given chance. `u` is stretched back over [0, 1), to be used again.
RW_KERNEL bool choose(float chance, float& u) {
  const bool chosen = u < chance;
  u = std::min((chosen ? u : u - chance) / (chosen ? chance : 1 - chance), kBelowOne);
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
RW_KERNEL float mis_weight(float used, float other) {
  return 1 / (1 + square(other / used));
}

}  // namespace raywright
