#include "compile/subdivision/cage.h"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "base/error.h"
#include "scene/orientation.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

class CageBuilder {
 public:
  explicit CageBuilder(const Subdivision& subdivision)
      : subdivision_(subdivision), mesh_(*subdivision.cage) {}

  Cage build() && {
    add_faces();
    check_valences();
    add_positions();
    cage_.uvs = channel(mesh_.uvs, [](Vec2f uv) { return Vec3d{uv.x, uv.y, 0}; });
    cage_.colors = channel(mesh_.colors, to_double<float>);
    if (!subdivision_.creases.empty()) add_creases();
    return std::move(cage_);
  }

 private:
  void add_faces() {
    const std::vector<Triangle> triangles = triangulate(mesh_);
    Surface surface = join_triangles(mesh_.positions, corners_to_positions(mesh_, triangles));
    joined_.assign(mesh_.positions.size(), -1);
    for (uint32_t side = 0; side < 3 * triangles.size(); ++side) {
      joined_[mesh_.corners[triangles[side / 3][side % 3]]] = static_cast<int>(surface.vertex(side));
    }
    const std::vector<uint8_t> reversed = orient(surface).reversed;

    size_t triangle = 0;
    std::vector<uint32_t> corners;
    for (uint32_t face = 0; face < mesh_.face_count(); ++face) {
      for (const size_t end = triangle + mesh_.face_size(face) - 2; triangle < end; ++triangle) {
        if (surface.roles[triangle] == Surface::Role::kLeftOut) continue;
        if (subdivision_.scheme == Subdivision::Scheme::kLoop) {
          corners.assign(triangles[triangle].begin(), triangles[triangle].end());
        } else if (cage_.source_faces.empty() || cage_.source_faces.back() != face) {
          corners.resize(mesh_.face_size(face));
          std::iota(corners.begin(), corners.end(), mesh_.face_start(face));
        } else {
          continue;
        }
        if (reversed[triangle] != 0) std::reverse(corners.begin() + 1, corners.end());
        add_face(face, corners);
      }
    }
  }

  void add_face(uint32_t source, std::span<const uint32_t> corners) {
    int size = 0;
    for (size_t i = 0; i < corners.size(); ++i) {
      const int vertex = joined_[mesh_.corners[corners[i]]];
      if (vertex == joined_[mesh_.corners[corners[(i + 1) % corners.size()]]]) continue;
      cage_.corners.push_back(vertex);
      source_corners_.push_back(corners[i]);
      ++size;
    }
    cage_.face_sizes.push_back(size);
    cage_.source_faces.push_back(source);
  }

  void check_valences() const {
    const auto check = [](size_t count, const char* what) {
      if (count > kMaxValence) {
        throw Error(
            fmt::format("a subdivision surface has {} {}; the limit is {}", count, what, kMaxValence));
      }
    };
    for (const int size : cage_.face_sizes) check(size, "corners to one face");
    std::vector<uint32_t> valences(mesh_.positions.size());
    for (const int vertex : cage_.corners) ++valences[vertex];
    for (const uint32_t valence : valences) check(valence, "faces around one vertex");
  }

  void add_positions() {
    Bounds3d box;
    for (const int vertex : cage_.corners) box.extend(mesh_.positions[vertex]);
    cage_.center = box.empty() ? Vec3d{} : box.center();
    for (const Vec3d position : mesh_.positions) cage_.positions.push_back(position - cage_.center);
  }

  template <typename Value, typename Widen>
  CageChannel channel(const CornerAttribute<Value>& attribute, const Widen& widen) const {
    CageChannel result;
    if (attribute.empty()) return result;
    // Each vertex's values are a linked list.
    std::vector<int> latest(mesh_.positions.size(), -1);
    std::vector<int> earlier;
    for (size_t i = 0; i < source_corners_.size(); ++i) {
      const Vec3d value = widen(attribute.at(source_corners_[i], mesh_.corners[source_corners_[i]]));
      int& head = latest[cage_.corners[i]];
      int index = head;
      while (index >= 0 && result.values[index] != value) index = earlier[index];
      if (index < 0) {
        earlier.push_back(head);
        index = head = static_cast<int>(result.values.size());
        result.values.push_back(value);
      }
      result.indices.push_back(index);
    }
    return result;
  }

  void add_creases() {
    std::set<std::pair<int, int>> edges;
    const int* face = cage_.corners.data();
    for (const int size : cage_.face_sizes) {
      for (int i = 0; i < size; ++i) edges.insert(std::minmax(face[i], face[(i + 1) % size]));
      face += size;
    }
    for (const auto [from, to, sharpness] : subdivision_.creases) {
      const std::pair<int, int> edge = std::minmax(joined_[from], joined_[to]);
      if (edge.first == edge.second && edge.first >= 0) {
        cage_.sharp_vertices.push_back(edge.first);
        cage_.vertex_sharpness.push_back(sharpness);
      } else if (edges.contains(edge)) {
        cage_.crease_ends.insert(cage_.crease_ends.end(), {edge.first, edge.second});
        cage_.crease_sharpness.push_back(sharpness);
      } else {
        throw Error(fmt::format("a crease joins vertices {} and {}, but no edge does", from + 1, to + 1));
      }
    }
  }

  const Subdivision& subdivision_;
  const Mesh& mesh_;
  Cage cage_;
  /// For each of the mesh's positions, the first at its place; -1 if no face uses it.
  std::vector<int> joined_;
  /// For each of the cage's corners, the mesh's.
  std::vector<uint32_t> source_corners_;
};

}  // namespace

Cage prepare_cage(const Subdivision& subdivision) {
  return CageBuilder(subdivision).build();
}

}  // namespace raywright
