// How a mesh's triangles join, once vertices at the same place are taken as one.
#pragma once

#include <span>
#include <vector>

#include "scene/mesh.h"

namespace raywright {

// Side 3t + k of triangle t runs from its corner k to the next. The same number also stands for that corner.
constexpr uint32_t next_side(uint32_t side) {
  return side % 3 == 2 ? side - 2 : side + 1;
}

constexpr uint32_t previous_side(uint32_t side) {
  return side % 3 == 0 ? side + 2 : side - 1;
}

/// Makes a triangle, or the values at its corners, run the other way round.
inline void reverse_winding(Triangle& triangle) {
  std::swap(triangle[1], triangle[2]);
}

struct Surface {
  enum class Role : uint8_t {
    kSingle,
    kDoubled,  ///< has copies: by accident, to show both sides, or as the wall between two solids
    kLeftOut,  ///< a copy, or one with two corners at one place; it has no neighbours
  };

  /// A triangle on the same three vertices as an earlier one.
  struct Copy {
    uint32_t triangle, original;
  };

  std::span<const Vec3d> positions;
  /// Each index is that of the first position at its place.
  std::vector<Triangle> triangles;
  std::vector<Role> roles;
  std::vector<Copy> copies;
  /// For each side, the one other side along its edge, or kNone.
  std::vector<uint32_t> mates;
  /// The sides of each edge that has more than two, each edge's followed by kNone.
  std::vector<uint32_t> junctions;
  size_t open_edges = 0;
  size_t non_manifold_edges = 0;

  uint32_t triangle_count() const { return static_cast<uint32_t>(triangles.size()); }
  uint32_t vertex(uint32_t corner) const { return triangles[corner / 3][corner % 3]; }
  Vec3d point(uint32_t corner) const { return positions[vertex(corner)]; }
  Vec3d along(uint32_t side) const { return point(next_side(side)) - point(side); }
  [[gnu::always_inline]] std::array<Vec3d, 3> points(uint32_t triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {positions[a], positions[b], positions[c]};
  }
  /// Points out of the triangle's front, and is as long as its area.
  [[gnu::always_inline]] Vec3d area_vector(uint32_t triangle) const {
    const auto [a, b, c] = points(triangle);
    return cross(b - a, c - a) * 0.5;
  }
  [[gnu::always_inline]] double longest_side_squared(uint32_t triangle) const {
    const auto [a, b, c] = points(triangle);
    return std::max({dot(b - a, b - a), dot(c - b, c - b), dot(a - c, a - c)});
  }

  /// Reverses the winding of the triangles that are marked.
  void reverse(std::span<const uint8_t> marked);
};

/// `triangles` are indices of `positions`, which must outlive the result.
Surface join_triangles(std::span<const Vec3d> positions, std::vector<Triangle> triangles);

}  // namespace raywright
