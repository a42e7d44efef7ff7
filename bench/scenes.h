// The triangle scenes that the benchmark traces: read from files, or generated.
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

/// A model, seen from outside.
TriangleScene load_scene(const std::filesystem::path& path);

TriangleScene seen_from_inside(TriangleScene scene, Vec3d from, Vec3d to);

/// `side` cubed copies, each with triangles of its own, seen from outside.
TriangleScene grid_of(const TriangleScene& scene, int side);

/// An object, an interior and a grid of 64 objects.
std::vector<TriangleScene> generated_scenes();

}  // namespace raywright::bench
