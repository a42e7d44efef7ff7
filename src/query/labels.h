// Which part of a scene, and which face of it, a hit is on.
#pragma once

#include <unordered_map>

#include "compile/compile.h"

namespace raywright {

struct Label {
  /// Among the scene's names of parts. For what has no name, it is their count.
  uint32_t part = kNone;
  /// Of the mesh or the B-rep. Other shapes have kNone.
  uint32_t face = kNone;
};

class Labels {
 public:
  explicit Labels(const NodePtr& root);

  /// The hierarchy to compile, whose materials will then know their parts.
  const NodePtr& root() const { return root_; }
  const std::vector<std::string>& part_names() const { return part_names_; }

  /// `part` is one of that world's, or kNone if the hit is on no triangle.
  Label of(const CompiledWorld& compiled, const WorldMaterial& material, uint32_t part,
           uint32_t triangle) const;

 private:
  struct MeshLabels {
    /// For each triangle. Empty if each is a face.
    std::vector<uint32_t> faces;
    /// The mesh's own parts: where each run of faces starts, and its id, or 0.
    std::vector<std::pair<uint32_t, uint32_t>> runs{};
  };

  std::vector<std::string> part_names_;
  NodePtr root_;
  std::unordered_map<const Mesh*, MeshLabels> meshes_;
};

}  // namespace raywright
