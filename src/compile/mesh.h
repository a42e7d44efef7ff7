// A mesh in single precision, with its attributes laid out triangle by triangle.
#pragma once

#include "compile/bvh.h"
#include "compile/storage.h"
#include "kernel/world.h"
#include "scene/mesh.h"

namespace raywright {

struct CompiledMesh {
  /// Only the BVH's builder needs these two.
  std::vector<Vec3f> positions;
  std::vector<Triangle> triangles;
  Part part;

  BvhTriangles as_part(uint32_t number) const { return {positions, triangles, number}; }
};

/// Applies the transform, keeping the outside outside even if it mirrors.
CompiledMesh compile_mesh(const Mesh& mesh, const Transform& transform, Storage& storage, bool shades = true);

}  // namespace raywright
