// Meshes made of sheets of quads, which mostly go round something.
#pragma once

#include "kernel/shapes/crossing.h"
#include "scene/mesh.h"

namespace raywright {

inline constexpr double kFullTurn = 2 * std::numbers::pi;

struct SheetPoint {
  Vec3d position, normal;
  Vec2d uv;
};

/// Its cosine and sine, with the same bits for 0 and 1, so that seams close.
inline Vec2d round_by(double turns) {
  const double angle = kFullTurn * (turns - std::floor(turns));
  return {std::cos(angle), std::sin(angle)};
}

/// The radius and height of a sphere's ring, from 0 at the bottom to 1 at the top.
inline Vec2d sphere_ring(double up) {
  const Vec2d from_below = round_by(up / 2);
  return {up == 1 ? 0 : from_below.y, -from_below.x};
}

/// How many chords a circle needs.
inline int sides_for(double radius, double error) {
  return static_cast<int>(std::ceil(std::numbers::pi * std::sqrt(radius / (2 * error))));
}

/// Seams, poles and sharp edges have several vertices at one place, each with its own normal and coordinates.
class SheetBuilder {
 public:
  /// Seen from outside, columns run to the right and rows upwards. A quad that touches a pole is a triangle.
  template <typename PointAt>
  void add_sheet(size_t rows, size_t columns, const PointAt& point_at) {
    const size_t first = mesh_.positions.size();
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < columns; ++column) add_point(point_at(row, column));
    }
    for (size_t row = 0; row + 1 < rows; ++row) {
      for (size_t column = 0; column + 1 < columns; ++column) {
        const size_t low = first + row * columns + column;
        add_quad({low, low + 1, low + columns + 1, low + columns});
      }
    }
  }

  /// Anticlockwise, on one face of a flat-sided shape.
  template <typename Kind>
  void add_polygon(std::span<const Vec3d> outline, Kind shape, uint32_t face) {
    for (const Vec3d position : outline) {
      mesh_.corners.push_back(static_cast<uint32_t>(mesh_.positions.size()));
      add_point(point_on(shape, position, face));
    }
    end_face();
  }

  template <typename Kind>
  static SheetPoint point_on(Kind shape, Vec3d position, uint32_t face) {
    const LocalSurface surface = local_surface(shape, position, face);
    return {position, surface.normal, {surface.uv.x, surface.uv.y}};
  }

  /// A copy has no room to spare.
  Mesh finish() const { return mesh_; }

 private:
  void add_point(const SheetPoint& point) {
    mesh_.positions.push_back(point.position);
    mesh_.normals.values.push_back(to_float(normalize(point.normal)));
    mesh_.uvs.values.push_back({static_cast<float>(point.uv.x), static_cast<float>(point.uv.y)});
  }

  void add_quad(const std::array<size_t, 4>& corners) {
    const size_t start = mesh_.corners.size();
    for (size_t i = 0; i < 4; ++i) {
      if (mesh_.positions[corners[i]] != mesh_.positions[corners[(i + 1) % 4]])
        mesh_.corners.push_back(static_cast<uint32_t>(corners[i]));
    }
    if (mesh_.corners.size() < start + 3) return mesh_.corners.resize(start);
    end_face();
  }

  void end_face() {
    if (mesh_.face_starts.empty()) mesh_.face_starts.push_back(0);
    mesh_.face_starts.push_back(static_cast<uint32_t>(mesh_.corners.size()));
  }

  Mesh mesh_;
};

}  // namespace raywright
