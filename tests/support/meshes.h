// Small meshes whose areas, volumes and normals are known.
#pragma once

#include <numbers>
#include <span>
#include <vector>

#include "math/transform.h"
#include "scene/mesh.h"

namespace raywright::shapes {

/// Adds a face with positions of its own, as an STL file has them.
inline void add_face(Mesh& mesh, const std::vector<Vec3d>& points) {
  if (mesh.face_starts.empty()) mesh.face_starts.push_back(0);
  for (const Vec3d p : points) {
    mesh.corners.push_back(static_cast<uint32_t>(mesh.positions.size()));
    mesh.positions.push_back(p);
  }
  mesh.face_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
}

inline std::vector<Vec3d> face_points(const Mesh& mesh, size_t face) {
  std::vector<Vec3d> points;
  for (size_t i = mesh.face_start(face); i < mesh.face_start(face + 1); ++i) {
    points.push_back(mesh.positions[mesh.corners[i]]);
  }
  return points;
}

inline Mesh operator+(Mesh mesh, const Mesh& other) {
  for (size_t face = 0; face < other.face_count(); ++face) add_face(mesh, face_points(other, face));
  return mesh;
}

inline Mesh moved(Mesh mesh, const Transform& transform) {
  for (Vec3d& p : mesh.positions) p = transform.point(p);
  return mesh;
}

/// Reverses the first face of each run of `every`.
inline Mesh flipped(Mesh mesh, size_t every = 1) {
  for (size_t face = 0; face < mesh.face_count(); face += every) {
    std::ranges::reverse(
        std::span(mesh.corners).subspan(mesh.face_start(face) + 1, mesh.face_size(face) - 1));
  }
  return mesh;
}

/// An anticlockwise outline, swept from z = 0 up to `height`. The walls come first, and then the two ends.
inline Mesh prism(const std::vector<Vec3d>& outline, double height) {
  Mesh mesh;
  const Vec3d up{0, 0, height};
  std::vector<Vec3d> top;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vec3d next = outline[(i + 1) % outline.size()];
    add_face(mesh, {outline[i], next, next + up, outline[i] + up});
    top.push_back(outline[i] + up);
  }
  add_face(mesh, top);
  add_face(mesh, {outline.rbegin(), outline.rend()});
  return mesh;
}

inline Mesh cube(Vec3d corner, double size) {
  return moved(prism({{0, 0, 0}, {size, 0, 0}, {size, size, 0}, {0, size, 0}}, size),
               Transform::translation(corner));
}

/// The point `step` of `steps` round a circle about the z axis.
inline Vec3d on_circle(int step, int steps, double radius = 1, double z = 0) {
  const double angle = 2 * std::numbers::pi * (step % steps) / steps;
  return {radius * std::cos(angle), radius * std::sin(angle), z};
}

inline std::vector<Vec3d> circle(int steps, double radius = 1) {
  std::vector<Vec3d> points(static_cast<size_t>(steps));
  std::ranges::generate(points, [&, step = 0]() mutable { return on_circle(step++, steps, radius); });
  return points;
}

/// A profile of (radius, z), from the bottom up, turned about the z axis.
inline Mesh lathe(const std::vector<Vec2d>& profile, int steps) {
  Mesh mesh;
  for (size_t i = 1; i < profile.size(); ++i) {
    const auto at = [&](size_t ring, int step) {
      return on_circle(step, steps, profile[ring].x, profile[ring].y);
    };
    for (int k = 0; k < steps; ++k) {
      std::vector<Vec3d> points{at(i - 1, k), at(i - 1, k + 1), at(i, k + 1), at(i, k)};
      points.erase(std::unique(points.begin(), points.end()), points.end());
      add_face(mesh, points);
    }
  }
  return mesh;
}

inline Mesh sphere(int rings) {
  std::vector<Vec2d> profile{{0, -1}};
  for (int i = 1; i < rings; ++i) profile.push_back({on_circle(i, 2 * rings).y, -on_circle(i, 2 * rings).x});
  profile.push_back({0, 1});
  return lathe(profile, 2 * rings);
}

inline Vec3d area_vector(const Mesh& mesh, const Triangle& t) {
  const Vec3d a = mesh.positions[t[0]];
  return cross(mesh.positions[t[1]] - a, mesh.positions[t[2]] - a) / 2.0;
}

}  // namespace raywright::shapes
