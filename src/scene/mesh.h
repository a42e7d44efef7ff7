// A mesh of polygons, as its file gave it.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "image/color.h"
#include "material/material.h"
#include "math/bounds.h"

namespace raywright {

namespace brep {
struct Facets;
}

using Triangle = std::array<uint32_t, 3>;

/// Of the edge between two vertices, whichever way it runs.
inline uint64_t edge_key(uint32_t a, uint32_t b) {
  return uint64_t{std::min(a, b)} << 32 | std::max(a, b);
}

/// A value at each corner of each face. Corners that agree may share one.
template <typename Value>
struct CornerAttribute {
  std::vector<Value> values;
  /// For each corner, an index into `values`. If empty, there is one value for each position.
  std::vector<uint32_t> indices;

  bool empty() const { return values.empty(); }
  /// `position` is the index of the corner's position.
  Value at(size_t corner, uint32_t position) const {
    return values[indices.empty() ? position : indices[corner]];
  }
  std::array<Value, 3> at(const Triangle& corners, const Triangle& positions) const {
    return {at(corners[0], positions[0]), at(corners[1], positions[1]), at(corners[2], positions[2])};
  }

  bool operator==(const CornerAttribute&) const = default;
};

/// A named run of faces, which lasts until the next.
struct FilePart {
  std::string name;
  size_t first_face = 0;
  /// A group lies within the latest part that is not one.
  bool is_group = false;
};

/// All positions are finite, all indices are in range, and every face has at least three corners. A reader
/// makes a PointCloud of one with no faces.
struct Mesh {
  /// Faces that meet at a sharper angle than this, in degrees, keep their edge unless told otherwise.
  static constexpr double kDefaultCreaseAngle = 35;

  std::vector<Vec3d> positions;
  /// The corners of each face in turn, as indices of positions.
  std::vector<uint32_t> corners;
  /// Where each face starts in `corners`, and then their count. Empty if every face is a triangle.
  std::vector<uint32_t> face_starts;

  CornerAttribute<Vec2f> uvs, second_uvs;
  /// The file's own shading normals. They replace the crease angle's. A triangle where one is zero is flat,
  /// or with `fills_in_normals` goes by that angle after all.
  CornerAttribute<Vec3f> normals;
  bool fills_in_normals = false;
  /// Where a normal map's red and green point, unless they are zero. It has both or neither.
  CornerAttribute<Vec3f> tangents, bitangents;
  CornerAttribute<Color> colors;
  /// Only with colours.
  CornerAttribute<float> alphas;

  /// The file's own materials. A null one stands for faces that have none.
  std::vector<MaterialPtr> materials;
  /// For each face, an index into `materials`. If empty, all faces have the first, if there is one.
  std::vector<uint16_t> face_materials;

  /// Shading is smooth across edges flatter than this, in degrees. 0 shades every face flat.
  double crease_angle = kDefaultCreaseAngle;

  /// Its file says which side of each face is the front, and where it lies, so neither is mended.
  bool is_verbatim = false;

  /// Set if its faces are triangles that stand for exact surfaces. Then `uvs` are those surfaces' parameters.
  std::shared_ptr<const brep::Facets> exact;

  /// Those that are pieces of its one surface, and so have no nodes until scene/parts.h splits them off.
  std::vector<FilePart> parts;

  /// Calls `visit` with a pointer to each member that is a CornerAttribute.
  template <typename Visit>
  static void for_each_attribute(const Visit& visit) {
    for (const auto member : {&Mesh::uvs, &Mesh::second_uvs}) visit(member);
    for (const auto member : {&Mesh::normals, &Mesh::tangents, &Mesh::bitangents, &Mesh::colors})
      visit(member);
    visit(&Mesh::alphas);
  }

  /// Null if it has none of its own.
  const Material* material_of(size_t face) const {
    return materials.empty() ? nullptr : materials[face_materials.empty() ? 0 : face_materials[face]].get();
  }

  size_t face_count() const { return face_starts.empty() ? corners.size() / 3 : face_starts.size() - 1; }
  size_t face_start(size_t face) const { return face_starts.empty() ? 3 * face : face_starts[face]; }
  size_t face_size(size_t face) const { return face_start(face + 1) - face_start(face); }
  size_t triangle_count() const { return corners.size() - 2 * face_count(); }
  std::span<const uint32_t> corners_of(size_t face) const {
    return std::span(corners).subspan(face_start(face), face_size(face));
  }

  Bounds3d bounds_of(size_t face) const {
    Bounds3d box;
    for (const uint32_t position : corners_of(face)) box.extend(positions[position]);
    return box;
  }

  /// Out of its front, and as long as its area.
  [[gnu::always_inline]] Vec3d area_vector_of(size_t face) const {
    const std::span<const uint32_t> own = corners_of(face);
    Vec3d sum;
    for (size_t i = 2; i < own.size(); ++i)
      sum += cross(positions[own[i - 1]] - positions[own[0]], positions[own[i]] - positions[own[0]]);
    return sum / 2;
  }

  /// Of a fan from its first corner, which is too much if the face is concave.
  double rough_area_of(size_t face) const {
    const std::span<const uint32_t> own = corners_of(face);
    double twice = 0;
    for (size_t i = 2; i < own.size(); ++i)
      twice +=
          length(cross(positions[own[i - 1]] - positions[own[0]], positions[own[i]] - positions[own[0]]));
    return twice / 2;
  }
};

using MeshPtr = std::shared_ptr<const Mesh>;

}  // namespace raywright
