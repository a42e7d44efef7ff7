// What the parts of the compiler share while they make one world.
#pragma once

#include <unordered_map>

#include "compile/compile.h"
#include "compile/materials.h"
#include "compile/mesh.h"
#include "kernel/shapes/shape.h"
#include "scene/extent.h"

namespace raywright {

/// A shape that is not a mesh comes as one or more of these, in its own space.
struct Piece {
  Primitive primitive;
  Bounds3d bounds;
};

class Workshop {
 public:
  /// A mesh with a tree of its own, around its own centre.
  struct MeshTree {
    Tree tree;
    Part part;
    Vec3d center;
  };

  explicit Workshop(CompiledWorld& result)
      : storage(result.storage), trees(result.trees), materials(result.storage) {}

  /// These two work once for each shape, however often they are asked. The second is not for CSG.
  const MeshTree& tree_of(const MeshPtr& mesh);
  std::span<const Piece> pieces_of(const Shape& shape);

  /// A mesh itself, or a subdivision surface refined ahead, once. Null for any other shape.
  MeshPtr mesh_of(const Shape& shape);

  /// Gives the part its materials, and returns its number.
  uint32_t add_part(Part part, const Mesh& mesh, const Placement& placement);

  Storage& storage;
  LargeBlock& trees;
  MaterialList materials;
  BoundsCache boxes;
  std::vector<Part> parts;

 private:
  std::unordered_map<const Subdivision*, MeshPtr> refined_;
  std::unordered_map<MeshPtr, MeshTree> mesh_trees_;
  std::unordered_map<const void*, std::vector<Piece>> pieces_;
  /// The last simple shape that was asked for.
  Piece simple_{};
};

}  // namespace raywright
