// A world's matte triangles, divided into patches.
//
// A patch is split across its longest edge, and so is every neighbour on that edge (Rivara 1984). No corner
// then lies on another patch's side, so values that are interpolated have no seams.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "kernel/surface_point.h"

namespace raywright {

class Patches {
 public:
  /// One of the world's triangles.
  struct Root {
    Vec3f normal;
    /// How far off it a ray must start.
    float clearance;
    uint32_t part;
    bool catches_shadows;
  };

  struct Patch {
    /// Indices of points, which patches that meet share.
    std::array<uint32_t, 3> corners;
    uint32_t root;
    /// If it is split: the first of its two halves, and the corner at which the split edge starts.
    uint32_t halves = kNone;
    uint32_t edge = 0;
  };

  struct Place {
    uint32_t leaf;
    /// Of its corners.
    Vec3f weights;
  };

  /// The world must have no instances.
  explicit Patches(const World& world);

  /// Splits each patch that is `wanted`, and then its halves, for as long as they are and `most` allows.
  void refine(const std::function<bool(uint32_t patch)>& wanted, size_t most);

  /// Nothing for a surface that has no patches.
  std::optional<Place> locate(const SurfacePoint& surface) const;

  /// The patches that are not split.
  std::span<const uint32_t> leaves() const { return leaves_; }
  const Patch& operator[](uint32_t patch) const { return patches_[patch]; }
  const Patch& leaf(size_t number) const { return patches_[leaves_[number]]; }
  const Root& root_of(const Patch& patch) const { return roots_[patch.root]; }
  std::array<Vec3f, 3> corners_of(const Patch& patch) const {
    return {points_[patch.corners[0]], points_[patch.corners[1]], points_[patch.corners[2]]};
  }
  float area_of(const Patch& patch) const;
  size_t point_count() const { return points_.size(); }
  size_t root_count() const { return roots_.size(); }

 private:
  /// All that `locate` needs of a patch.
  struct Fork {
    static constexpr uint32_t kLeaf = 3;

    /// The first of its halves' forks, or its place in leaves().
    uint32_t next : 30;
    uint32_t edge : 2;
  };

  using Welds =
      std::unordered_map<std::array<uint32_t, 3>, uint32_t, size_t (*)(const std::array<uint32_t, 3>&)>;

  void add_triangles(const World& world, NodeRef ref, Welds& welds);
  bool has_split_edge(const Patch& patch) const;
  bool split(uint32_t number);
  void list_leaves();

  std::vector<Vec3f> points_;
  /// For each point, whether an edge that ends there has been split. It spares most look-ups.
  std::vector<bool> near_split_;
  std::vector<Root> roots_;
  /// The first are the roots' own, in order.
  std::vector<Patch> patches_;
  /// Both are in depth-first order, so that what is close on a surface is close in memory.
  std::vector<uint32_t> leaves_;
  std::vector<Fork> forks_;
  /// By part and triangle.
  std::vector<std::vector<uint32_t>> root_numbers_;
  /// By the two ends of an edge.
  std::unordered_map<uint64_t, uint32_t> midpoints_;
};

}  // namespace raywright
