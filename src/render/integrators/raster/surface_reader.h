// The surface of a drawn triangle at a place in the picture.
#pragma once

#include "kernel/vertex.h"
#include "render/integrators/raster/strip.h"

namespace raywright {

/// One thread's. It remembers the last triangle, as the next pixel mostly shows the same.
class SurfaceReader {
 public:
  SurfaceReader(const DrawList& list, uint32_t seed) : list_(list), seed_(seed) {}

  /// In the space of the list's lights. The corners are weighted in space and not in the picture, which is
  /// what makes the interpolation correct in perspective.
  Vertex read(DrawnTriangle drawn, Vec2d place);

  /// Whether alpha lets one of the strip's samples through the triangle.
  bool is_masked_out(DrawnTriangle drawn, const Strip& strip, int column, int line);

  /// Where the light from a place in the picture ends, in the space of the list's lights.
  Vec3f eye(Vec2d place) const;

 private:
  void load(DrawnTriangle drawn);
  void load_normals(const DrawnMesh& drawn_mesh, uint32_t triangle, const Transform& to_world);

  const DrawList& list_;
  uint32_t seed_;
  DrawnTriangle loaded_;
  Vec3d first_corner_, edge1_, edge2_;
  /// All that is the same across the triangle.
  SurfacePoint flat_{};
  /// Of any length. Nothing if it is shaded flat.
  std::optional<std::array<Vec3d, 3>> normals_;
  std::array<Vec2f, 3> uvs_, second_uvs_;
  std::optional<std::array<Color, 3>> colors_;
  std::optional<std::array<float, 3>> alphas_;
  /// And bitangents.
  std::optional<std::array<std::array<Vec3f, 3>, 2>> tangents_;
};

}  // namespace raywright
