// What the parts of the compiler share while they make one world.
#pragma once

#include <unordered_map>

#include "compile/compile.h"
#include "compile/compile_cache.h"
#include "compile/materials.h"
#include "kernel/shapes/points.h"
#include "kernel/shapes/shape.h"
#include "scene/extent.h"

namespace raywright {

/// A shape that is not a mesh comes as one or more of these, in its own space.
struct Piece {
  Primitive primitive;
  Bounds3d bounds;
};

class BuildContext {
 public:
  /// `earlier` is taken from where it can be. Its BVHs lie in the result's block.
  explicit BuildContext(CompiledWorld& result, const CompileOptions& options = {.rays = 0},
                        MadeShapes earlier = {})
      : rays(options.rays),
        shades(options.shades),
        storage(result.storage),
        bvhs(result.bvhs),
        materials(result.storage, options.filters),
        part_meshes(result.part_meshes),
        earlier_(std::move(earlier)) {}

  /// An instance's share of the rays is not known. A scene holds few large ones, and may hold many small
  /// ones.
  double rays_for_instance(std::span<const BvhTriangles> meshes) const;

  /// These two work once for each shape, however often they are asked. The second is not for CSG. A solid's
  /// BVH has each triangle once, so that crossings can be counted.
  const MeshBvh& bvh_of(const MeshPtr& mesh, bool is_solid = false);
  std::span<const Piece> pieces_of(const Shape& shape);

  /// Likewise once. Unless `painted`, its colours are left out.
  std::span<const PointRun> runs_of(const Shared<PointCloud>& cloud, bool painted);

  /// A mesh itself, or a subdivision surface refined ahead, once. Null for any other shape.
  MeshPtr mesh_of(const Shape& shape);

  /// Gives the part its materials, and returns its number.
  uint32_t add_part(const Part& part, const Mesh& mesh, const Placement& placement);
  /// Replaces all of a part but its materials. Threads may do so to different ones at once.
  void fill_in_part(uint32_t number, Part part, const Placement& placement);

  const double rays;
  const bool shades;
  Storage& storage;
  LargeBlock& bvhs;
  MaterialList materials;
  BoundsCache boxes;
  std::vector<Part> parts;
  std::vector<const Mesh*>& part_meshes;
  MadeShapes made;

 private:
  /// How many corners a mesh has, and its first vertex.
  using MeshGlance = std::tuple<size_t, double, double, double>;

  static MeshGlance glance_at(const Mesh& mesh);
  /// Of this mesh, or of one that differs only in its materials. Null if there was none.
  const MeshBvh* earlier_bvh_of(const MeshPtr& mesh, bool is_solid);

  MadeShapes earlier_;
  /// The meshes of its BVHs, listed when first wanted. Of several that look alike, there is one.
  std::map<MeshGlance, MeshPtr> earlier_meshes_;
  std::unordered_map<const void*, std::vector<Piece>> pieces_;
  std::map<std::pair<const PointCloud*, bool>, std::span<const PointRun>> runs_;
  /// The last simple shape that was asked for.
  Piece simple_{};
};

}  // namespace raywright
