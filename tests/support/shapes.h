// Small meshes and scenes for tests.
#pragma once

#include "scene/shape_nodes.h"

namespace raywright {

/// From -1 to 1, facing outwards.
inline MeshPtr cube_mesh() {
  Mesh mesh;
  for (int corner = 0; corner < 8; ++corner)
    mesh.positions.push_back(Bounds3d{Vec3d::all(-1), Vec3d::all(1)}.corner(corner));
  mesh.corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
  mesh.face_starts = {0, 4, 8, 12, 16, 20, 24};
  return std::make_shared<const Mesh>(mesh);
}

inline NodePtr place(Shape shape, const MaterialValues& material = {}, const Transform& transform = {}) {
  return std::make_shared<Node>(Node{.transform = transform,
                                     .material = std::make_shared<Material>(Material{material}),
                                     .shape = std::move(shape)});
}

}  // namespace raywright
