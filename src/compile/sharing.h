// Deciding what is stored once and instanced, and what is copied into its place.
#pragma once

#include <unordered_map>

#include "scene/scene.h"

namespace raywright {

/// Instances do not nest. So where shared things hold shared things, one level has to be chosen.
class Sharing {
 public:
  struct Policy {
    /// Without this, everything is copied.
    bool instancing = true;
    /// Whether subdivision surfaces may be left to be diced on demand.
    bool dicing = false;
    /// Whether even a mesh that is used once is instanced, so that its BVH can serve the next frame.
    bool moving = false;
  };

  Sharing(const Node& root, Policy policy);

  /// Such a surface is always an instance. One that gives light is refined ahead, as emitters need its
  /// triangles.
  bool is_diced(const Shape& shape) const;

  /// For a mesh, or a surface refined ahead.
  bool is_instanced(const Shape& shape) const;

  /// Whether all that is under a group gets one BVH.
  bool is_instanced(const Node& group) const;

  /// Whether a node's trajectory counts. Only an instance can follow one.
  bool moves(const Node& node) const { return policy_.instancing && node.trajectory; }
  /// Whether a group that moves is best one instance, as nothing in it needs its own.
  bool moves_whole(const Node& group) const;

 private:
  /// Entering an instance costs more than testing one leaf of triangles.
  static constexpr double kFewTriangles = 8;
  static constexpr double kFewShapes = 3;
  /// Building so small a BVH again takes no time.
  static constexpr double kFewMovingTriangles = 256;

  /// Counts are doubles, as they multiply.
  struct Group {
    /// Paths to it from the root.
    double uses = 0;
    /// What is under it, unfolded.
    double shapes = 0, primitives = 0;
    /// The most uses of anything under it that is itself worth instancing.
    double inner_uses = 0;
    /// Diced surfaces and what moves need instances of their own.
    bool needs_own_place = false;
  };

  void list_groups(const Node& group, std::vector<const Node*>& children_first);
  void count(const Node& node, Group& total) const;

  Policy policy_;
  std::unordered_map<const Node*, Group> groups_;
  std::unordered_map<const void*, double> mesh_uses_;
};

/// Whether the shape is a mesh or a cage with a material of its own that gives light.
bool emits(const Shape& shape);

inline bool emits(const Material* material) {
  return material != nullptr && material->emits();
}

}  // namespace raywright
