#include "scene/shatter/clipping.h"

#include <map>
#include <set>
#include <unordered_map>

#include "math/unit_vector.h"
#include "scene/orientation.h"
#include "scene/shatter/capping.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

/// Gathers faces, with only the positions that they use.
class ClippedMeshBuilder {
 public:
  explicit ClippedMeshBuilder(std::span<const Vec3d> positions) : positions_(positions) {}

  void add(ClippedMesh::Face face) {
    for (uint32_t& vertex : face.vertices) {
      const auto [entry, added] = numbers_.try_emplace(vertex, result.positions.size());
      if (added) result.positions.push_back(positions_[vertex]);
      vertex = entry->second;
    }
    result.faces.push_back(face);
  }

  ClippedMesh result;

 private:
  std::span<const Vec3d> positions_;
  std::unordered_map<uint32_t, uint32_t> numbers_;
};

/// Each vertex is on one side or the other, and each edge is split once for both its faces. So however the
/// numbers round, the rim of the cut is made of closed loops.
class PlaneClipper {
 public:
  PlaneClipper(const ClippedMesh& whole, std::vector<double> heights)
      : whole_(whole), heights_(std::move(heights)), numbers_(heights_.size(), kNone) {
    for (size_t i = 0; i < heights_.size(); ++i) {
      if (heights_[i] > 0) continue;
      numbers_[i] = static_cast<uint32_t>(left_.positions.size());
      left_.positions.push_back(whole.positions[i]);
    }
  }

  ClippedMesh cut(Vec3d normal) && {
    for (const ClippedMesh::Face& face : whole_.faces) clip(face);
    Mesh caps{};
    caps.face_starts = {0};
    for (const Loop& cap : bridge_holes(rim_loops(), left_.positions, normal)) {
      caps.corners.insert(caps.corners.end(), cap.begin(), cap.end());
      caps.face_starts.push_back(static_cast<uint32_t>(caps.corners.size()));
    }
    caps.positions = std::move(left_.positions);
    std::vector<Triangle> triangles = corners_to_positions(caps, triangulate(caps));
    flip_slivers(triangles, caps.positions, normal);
    for (const Triangle& triangle : triangles) left_.faces.push_back({triangle});
    left_.positions = std::move(caps.positions);
    return std::move(left_);
  }

 private:
  void clip(const ClippedMesh::Face& face) {
    std::array<uint32_t, 4> vertices{};
    std::array<Vec2f, 4> places{};
    size_t count = 0;
    uint32_t entry = kNone, exit = kNone;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      const uint32_t from = face.vertices[i], to = face.vertices[next];
      const bool kept = numbers_[from] != kNone;
      if (kept) {
        vertices[count] = numbers_[from];
        places[count++] = face.places[i];
      }
      if (kept == (numbers_[to] != kNone)) continue;
      vertices[count] = (kept ? exit : entry) = kept ? split(from, to) : split(to, from);
      places[count++] = mix(face.places[i], face.places[next], static_cast<float>(share_until_cut(from, to)));
    }
    for (size_t i = 2; i < count; ++i) {
      left_.faces.push_back(
          {{vertices[0], vertices[i - 1], vertices[i]}, face.source, {places[0], places[i - 1], places[i]}});
    }
    if (entry != kNone) rim_.emplace(entry, exit);
  }

  double share_until_cut(uint32_t from, uint32_t to) const {
    return heights_[from] / (heights_[from] - heights_[to]);
  }

  uint32_t split(uint32_t kept, uint32_t lost) {
    const auto [entry, added] = splits_.try_emplace(uint64_t{kept} << 32 | lost, left_.positions.size());
    if (added)
      left_.positions.push_back(
          mix(whole_.positions[kept], whole_.positions[lost], share_until_cut(kept, lost)));
    return entry->second;
  }

  /// The rim of an open mesh has gaps. A small one is a flaw, and is closed; a sheet gets no cap.
  std::vector<Loop> rim_loops() {
    constexpr double kLargestGap = 0.25;
    std::set<uint32_t> loose_ends;
    for (const auto& [from, to] : rim_) loose_ends.insert(from);
    for (const auto& [from, to] : rim_) loose_ends.erase(to);
    std::vector<Loop> loops;
    while (!rim_.empty()) {
      Loop loop{loose_ends.empty() ? rim_.begin()->first : loose_ends.extract(loose_ends.begin()).value()};
      double way = 0;
      while (loop.size() == 1 || loop.back() != loop.front()) {
        const auto edge = rim_.extract(loop.back());
        if (!edge) break;
        way += length(left_.positions[edge.mapped()] - left_.positions[edge.key()]);
        loop.push_back(edge.mapped());
      }
      const double gap = length(left_.positions[loop.back()] - left_.positions[loop.front()]);
      if (loop.back() == loop.front()) loop.pop_back();
      if (loop.size() >= 3 && gap <= kLargestGap * way) loops.push_back(std::move(loop));
    }
    return loops;
  }

  const ClippedMesh& whole_;
  std::vector<double> heights_;
  /// Each vertex's number in what is left, or kNone.
  std::vector<uint32_t> numbers_;
  std::unordered_map<uint64_t, uint32_t> splits_;
  /// The edges of the caps, from and to.
  std::multimap<uint32_t, uint32_t> rim_;
  ClippedMesh left_;
};

template <typename Value>
Value blend(const std::array<Value, 3>& corners, Vec2f place) {
  return corners[0] * (1 - place.x - place.y) + corners[1] * place.x + corners[2] * place.y;
}

/// A cap goes with a face that it touches.
std::vector<FilePart> parts_of(const ClippedMesh& offcut, const Mesh& whole) {
  if (whole.parts.empty()) return {};
  std::vector<size_t> first_triangles, owners;
  for (const FilePart& part : whole.parts) {
    first_triangles.push_back(whole.face_start(part.first_face) - 2 * part.first_face);
    owners.push_back(!part.is_group ? owners.size() + 1 : owners.empty() ? 0 : owners.back());
  }
  // Like owners, these count from 1, and 0 is none.
  std::vector<size_t> at_vertices(offcut.positions.size());
  std::vector<bool> is_capped(offcut.positions.size());
  const auto owner_of = [&](size_t number) { return number == 0 ? 0 : owners[number - 1]; };
  std::vector<FilePart> parts;
  size_t last = 0;
  for (size_t i = 0; i < offcut.faces.size(); ++i) {
    const ClippedMesh::Face& face = offcut.faces[i];
    const size_t number =
        face.source != kNone
            ? std::ranges::upper_bound(first_triangles, face.source) - first_triangles.begin()
            : at_vertices[std::ranges::max(face.vertices, {},
                                           [&](uint32_t vertex) -> bool { return is_capped[vertex]; })];
    // The faces of one cap share vertices, and so a part.
    for (const uint32_t vertex : face.vertices) {
      at_vertices[vertex] = number;
      is_capped[vertex] = face.source == kNone;
    }
    if (std::exchange(last, number) == number) continue;
    parts.push_back({owner_of(number) != 0 ? whole.parts[owner_of(number) - 1].name : "", i});
    if (number != owner_of(number)) parts.push_back({whole.parts[number - 1].name, i, true});
  }
  return parts;
}

}  // namespace

ClippedMesh ClippedMesh::of(const Bounds3d& box) {
  constexpr std::array<std::array<uint32_t, 4>, 6> kSides{
      {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}};
  ClippedMesh result;
  for (int i = 0; i < 8; ++i) result.positions.push_back(box.corner(i));
  for (const auto& [a, b, c, d] : kSides) result.faces.insert(result.faces.end(), {{{a, b, c}}, {{a, c, d}}});
  return result;
}

std::optional<ClippedMesh> ClippedMesh::cut(const CuttingPlane& plane) const {
  const auto height = [&](Vec3d point) { return dot(point, plane.normal) - plane.offset; };
  if (std::ranges::none_of(positions, [&](Vec3d point) { return height(point) > 0; })) return std::nullopt;
  std::vector<double> heights(positions.size());
  std::ranges::transform(positions, heights.begin(), height);
  return PlaneClipper(*this, std::move(heights)).cut(plane.normal);
}

CuttableMesh::CuttableMesh(MeshPtr mesh, const Transform& transform)
    : mesh_(std::move(mesh)), inverse_(transform.inverse()), shading_(prepare_for_shading(*mesh_)) {
  const Surface surface = join_triangles(mesh_->positions, shading_.triangles);
  ClippedMeshBuilder builder(mesh_->positions);
  for (uint32_t i = 0; i < surface.triangle_count(); ++i) {
    if (surface.roles[i] == Surface::Role::kLeftOut) continue;
    ClippedMesh::Face face{surface.triangles[i], i};
    if (transform.determinant() < 0) {
      std::swap(face.vertices[1], face.vertices[2]);
      std::swap(face.places[1], face.places[2]);
    }
    builder.add(face);
  }
  whole_ = std::move(builder.result);
  for (Vec3d& position : whole_.positions) position = transform.point(position);
}

std::vector<ClippedMesh> CuttableMesh::shells() const {
  std::vector<Triangle> triangles;
  triangles.reserve(whole_.faces.size());
  for (const ClippedMesh::Face& face : whole_.faces) triangles.push_back(face.vertices);
  Surface surface = join_triangles(whole_.positions, std::move(triangles));
  const Shells shells = orient(surface).shells;
  std::vector<uint32_t> owners(shells.list.size(), kNone);
  for (const auto [shell, container] : nest_shells(surface, shells)) {
    if (shells.list[shell].volume < 0) owners[shell] = container;
  }
  std::map<uint32_t, ClippedMeshBuilder> builders;
  for (size_t i = 0; i < whole_.faces.size(); ++i) {
    const uint32_t shell = shells.of_triangle[i];
    if (shell == kNone) continue;
    builders.try_emplace(owners[shell] != kNone ? owners[shell] : shell, whole_.positions)
        .first->second.add(whole_.faces[i]);
  }
  std::vector<ClippedMesh> pieces;
  pieces.reserve(builders.size());
  for (auto& [shell, builder] : builders) pieces.push_back(std::move(builder.result));
  return pieces;
}

Mesh CuttableMesh::mesh_of(const ClippedMesh& offcut, const MaterialPtr& cap_material) const {
  Mesh mesh = plain_mesh(offcut);
  mesh.parts = parts_of(offcut, *mesh_);
  if (!shading_.normals.empty()) mesh.crease_angle = mesh_->crease_angle;
  const auto outer =
      std::ranges::find_if(offcut.faces, [](const auto& face) { return face.source != kNone; });
  // A cap looks all over like one corner of the old surface.
  const ClippedMesh::Face stand_in{{}, outer != offcut.faces.end() ? outer->source : 0, {}};
  const auto carry = [&]<typename Value>(const CornerAttribute<Value>& from, CornerAttribute<Value>& to) {
    for (size_t i = 0; i < offcut.faces.size() && !from.empty(); ++i) {
      const ClippedMesh::Face& face = offcut.faces[i].source != kNone ? offcut.faces[i] : stand_in;
      const std::array<Value, 3> corners =
          from.at(shading_.corners[face.source], shading_.triangles[face.source]);
      for (const Vec2f place : face.places) {
        to.indices.push_back(static_cast<uint32_t>(to.values.size()));
        to.values.push_back(blend(corners, place));
      }
    }
  };
  carry(mesh_->uvs, mesh.uvs);
  carry(mesh_->second_uvs, mesh.second_uvs);
  carry(mesh_->colors, mesh.colors);
  carry(mesh_->alphas, mesh.alphas);

  mesh.materials = mesh_->materials;
  if (mesh.materials.empty()) mesh.materials.emplace_back();
  if (cap_material) mesh.materials.push_back(cap_material);
  for (const ClippedMesh::Face& face : offcut.faces) {
    const bool cap = face.source == kNone;
    const uint32_t source = cap ? stand_in.source : face.source;
    const size_t own = shading_.faces.empty() ? 0 : mesh_->face_materials[shading_.faces[source]];
    if (mesh.materials.size() > 1)
      mesh.face_materials.push_back(
          static_cast<uint16_t>(cap && cap_material ? mesh.materials.size() - 1 : own));
    if (shading_.normals.empty()) continue;
    // A normal of zero length leaves its face flat.
    std::array<Vec3f, 3> normals{};
    for (int k = 0; k < 3 && !cap && shading_.normals[source][0] != kNoUnitVector; ++k)
      normals[k] = to_float(
          normalize(inverse_.transposed(to_double(unpack_unit_vector(shading_.normals[source][k])))));
    for (const Vec2f place : face.places) {
      mesh.normals.indices.push_back(static_cast<uint32_t>(mesh.normals.values.size()));
      mesh.normals.values.push_back(blend(normals, place));
    }
  }
  return mesh;
}

Mesh plain_mesh(const ClippedMesh& offcut) {
  Mesh mesh{};
  mesh.positions = offcut.positions;
  mesh.crease_angle = 0;
  for (const ClippedMesh::Face& face : offcut.faces)
    mesh.corners.insert(mesh.corners.end(), face.vertices.begin(), face.vertices.end());
  return mesh;
}

}  // namespace raywright
