// The emitters of a mesh's triangles.
#pragma once

#include <map>

#include "compile/build_context.h"
#include "compile/mesh.h"

namespace raywright {

/// Adds them to the list, and tells the mesh's part their numbers. `first_part` is that of the instance that
/// they will be in.
void add_triangle_emitters(const CompiledMesh& mesh, uint32_t part, uint32_t first_part,
                           BuildContext& context, EmitterList& emitters);

/// Instances of a mesh share a tree of emitters, whatever the colour and the strength of their glow.
class GlowingMeshes {
 public:
  GlowingMeshes(BuildContext& context, EmitterList& emitters) : context_(context), emitters_(emitters) {}

  /// For the instance that has this part, which is told its emitters.
  EmitterList::Tree tree_of(const MeshPtr& mesh, uint32_t part);

 private:
  /// For each slot, its share of the greatest brightness, and whether it shines both ways.
  using Pattern = std::vector<std::pair<float, bool>>;

  struct Lamp {
    EmitterList::Tree tree;
    std::span<const uint32_t> emitters;
    /// The greatest, in the instance that the tree was built for.
    float brightness;
  };

  BuildContext& context_;
  EmitterList& emitters_;
  std::map<std::pair<const Mesh*, Pattern>, Lamp> lamps_;
};

}  // namespace raywright
