// Deciding what is stored once and instanced, and what is copied into its place.
#pragma once

#include <unordered_map>

#include "scene/scene.h"

namespace raywright {

/// Instances do not nest. So where shared things hold shared things, one level has to be chosen.
class Sharing {
 public:
  explicit Sharing(const Node& root);

  /// Entering an instance costs more than testing one leaf of triangles.
  bool is_instanced(const Mesh& mesh) const {
    return mesh_uses_.at(&mesh) > 1 && mesh.triangle_count() > kFewTriangles;
  }

  /// Whether all that is under a group gets one tree.
  bool is_instanced(const Node& group) const;

 private:
  static constexpr size_t kFewTriangles = 8;
  static constexpr double kFewShapes = 3;

  /// Counts are doubles, as they multiply.
  struct Group {
    /// Paths to it from the root.
    double uses = 0;
    /// What is under it, unfolded.
    double shapes = 0, primitives = 0;
    /// The most uses of anything under it that is itself worth instancing.
    double inner_uses = 0;
    /// Lamps need places of their own.
    bool glows = false;
  };

  void list_groups(const Node& group, std::vector<const Node*>& children_first);
  void count(const Node& node, Group& total) const;

  std::unordered_map<const Node*, Group> groups_;
  std::unordered_map<const Mesh*, double> mesh_uses_;
};

/// Whether the shape is a mesh with a material of its own that gives light.
bool glows(const Shape& shape);

inline bool glows(const Material* material) {
  return material != nullptr && material->emission != Color{};
}

}  // namespace raywright
