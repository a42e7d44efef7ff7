// Cages for tests of subdivision surfaces.
#pragma once

#include "math/random.h"
#include "scene/scene.h"
#include "support/meshes.h"

namespace raywright {

inline Subdivision cage_of(const Mesh& mesh,
                           Subdivision::Scheme scheme = Subdivision::Scheme::kCatmullClark) {
  return {.cage = std::make_shared<const Mesh>(mesh), .scheme = scheme};
}

/// A closed, lumpy drum around the origin, of quads, triangles and one polygon, with creases of every
/// sharpness. Odd seeds get Loop's scheme.
inline Subdivision lumpy_cage(uint64_t seed) {
  Random random(seed);
  const int sides = 5 + static_cast<int>(random.bits() % 4);
  Mesh mesh = shapes::lathe({{0, -1.2}, {0.9, -0.7}, {1.1, 0.1}, {0.8, 0.9}}, sides);
  std::vector<Vec3d> lid = shapes::circle(sides, 0.8);
  for (Vec3d& corner : lid) corner.z = 0.9;
  shapes::add_face(mesh, lid);
  const Vec3d wave{random.between(2, 9), random.between(2, 9), random.between(2, 9)};
  for (Vec3d& position : mesh.positions) position *= 1 + 0.15 * std::sin(dot(position, wave));

  Subdivision result = cage_of(mesh, static_cast<Subdivision::Scheme>(seed % 2));
  for (const float sharpness : {0.5F, 2.0F, 3.7F, 10.0F, 10.0F}) {
    const auto corner = static_cast<uint32_t>(mesh.face_start(random.bits() % mesh.face_count()));
    result.creases.push_back({corner, corner + static_cast<uint32_t>(random.bits() % 4 != 0), sharpness});
  }
  return result;
}

}  // namespace raywright
