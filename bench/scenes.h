// The scenes that the benchmark traces: read from files, or generated.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace raywright::bench {

struct TriangleScene {
  std::string name;
  std::vector<Vec3f> positions{};
  std::vector<Triangle> triangles{};
  Camera camera{};

  Bounds3f bounds() const;
};

/// As Embree takes it.
struct FloatBall {
  Vec3f center;
  float radius;
};

/// Holds one of these three kinds of thing.
struct ShapeScene {
  std::string name;
  std::vector<FloatBall> spheres{};
  /// The four controls of each cubic Bézier curve in turn.
  std::vector<FloatBall> hairs{};
  /// Of `mesh`.
  std::vector<Transform> instances{};
  TriangleScene mesh{};
};

Camera camera_outside(const Bounds3d& box);

/// Its meshes alone, seen from its own camera or else from outside.
TriangleScene load_scene(const std::filesystem::path& path);

TriangleScene seen_from_inside(TriangleScene scene, Vec3d from, Vec3d to);

/// `side` cubed copies, each with triangles of its own, seen from outside.
TriangleScene grid_of(const TriangleScene& scene, int side);

TriangleScene knot();

/// An object, an interior and a grid of 64 objects.
std::vector<TriangleScene> generated_scenes();

}  // namespace raywright::bench
