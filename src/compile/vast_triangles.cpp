#include "compile/vast_triangles.h"

#include <unordered_map>

#include "scene/triangulation.h"

namespace raywright {
namespace {

/// What is this many times larger than the focus is found to within a few thousandths of that.
constexpr double kVast = 4096;
/// A divided triangle's edges are at most this many times as long as their distance from the focus.
constexpr double kGrading = 8;

/// From the origin.
double distance_to_segment(Vec3d a, Vec3d b) {
  const double share = a == b ? 0 : std::clamp(-dot(a, b - a) / dot(b - a, b - a), 0.0, 1.0);
  return length(a + (b - a) * share);
}

/// Divides triangles by halving their edges. Whether an edge is halved depends on that edge alone, so
/// neighbours agree and no cracks open.
class TriangleDivider {
 public:
  TriangleDivider(const Mesh& mesh, const Transform& to_world, const Focus& focus)
      : mesh_(mesh),
        to_focus_(Transform::translation(-focus.center) * to_world),
        // Doubles run out too.
        radius_(std::max(focus.radius, rounding_error<double>(1024) * length(to_focus_.origin))) {
    result_.positions = mesh.positions;
    result_.materials = mesh.materials;
    result_.crease_angle = mesh.crease_angle;
    result_.fills_in_normals = mesh.fills_in_normals;
  }

  /// `corners` are indices of the mesh's.
  void add(Triangle corners, uint32_t face) {
    corners_ = corners;
    face_ = face;
    divide({Corner{mesh_.corners[corners[0]], {1, 0, 0}}, Corner{mesh_.corners[corners[1]], {0, 1, 0}},
            Corner{mesh_.corners[corners[2]], {0, 0, 1}}});
  }

  Mesh take() && { return std::move(result_); }

 private:
  struct Corner {
    uint32_t position;
    /// Of the corners of the triangle that is being divided.
    Vec3d weights;
  };

  Vec3d place(const Corner& corner) const { return to_focus_.point(result_.positions[corner.position]); }

  /// Its length if it is too long, and otherwise 0.
  double excess(const Corner& from, const Corner& to) const {
    const bool rises = from.position < to.position;
    const Vec3d a = place(rises ? from : to), b = place(rises ? to : from);
    return length(b - a) > kGrading * (distance_to_segment(a, b) + radius_) ? length(b - a) : 0;
  }

  Corner middle_of(const Corner& a, const Corner& b) {
    const auto [entry, is_new] = middles_.try_emplace(edge_key(a.position, b.position),
                                                      static_cast<uint32_t>(result_.positions.size()));
    if (is_new)
      result_.positions.push_back((result_.positions[a.position] + result_.positions[b.position]) / 2.0);
    return {entry->second, (a.weights + b.weights) / 2.0};
  }

  /// A triangle may pass close to the focus though its edges do not. This is the point of it that does.
  std::optional<Corner> inner_corner(const std::array<Corner, 3>& corners) {
    const Vec3d a = place(corners[0]), b = place(corners[1]), c = place(corners[2]);
    const Vec3d normal = cross(b - a, c - a);
    const Vec3d weights =
        Vec3d{dot(cross(b, c), normal), dot(cross(c, a), normal), dot(cross(a, b), normal)} /
        dot(normal, normal);
    const double to_edges =
        std::min({distance_to_segment(a, b), distance_to_segment(b, c), distance_to_segment(c, a)});
    const double to_plane = std::abs(dot(a, normalize(normal)));
    if (!(min_component(weights) > 0 && to_edges > kGrading * (to_plane + radius_))) return std::nullopt;
    const auto blend = [&](Vec3d first, Vec3d second, Vec3d third) {
      return first + (second - first) * weights.y + (third - first) * weights.z;
    };
    std::vector<Vec3d>& positions = result_.positions;
    positions.push_back(blend(positions[corners[0].position], positions[corners[1].position],
                              positions[corners[2].position]));
    return Corner{static_cast<uint32_t>(positions.size() - 1),
                  blend(corners[0].weights, corners[1].weights, corners[2].weights)};
  }

  void divide(std::array<Corner, 3> corners, bool may_add_inner = true) {
    const std::array excesses{excess(corners[0], corners[1]), excess(corners[1], corners[2]),
                              excess(corners[2], corners[0])};
    const auto* longest = std::ranges::max_element(excesses);
    if (*longest > 0) {
      std::ranges::rotate(corners, corners.begin() + (longest - excesses.begin()));
      const Corner middle = middle_of(corners[0], corners[1]);
      divide({corners[0], middle, corners[2]}, may_add_inner);
      divide({middle, corners[1], corners[2]}, may_add_inner);
    } else if (const std::optional<Corner> inner = may_add_inner ? inner_corner(corners) : std::nullopt) {
      for (int k = 0; k < 3; ++k) divide({corners[k], corners[(k + 1) % 3], *inner}, false);
    } else {
      for (const Corner& corner : corners) append(corner);
      if (!mesh_.face_materials.empty()) result_.face_materials.push_back(mesh_.face_materials[face_]);
    }
  }

  void append(const Corner& corner) {
    result_.corners.push_back(corner.position);
    const auto blend = [&](const auto& from, auto& to) {
      if (from.empty()) return;
      const auto share = [&](int k) {
        return from.at(corners_[k], mesh_.corners[corners_[k]]) * static_cast<float>(corner.weights[k]);
      };
      to.indices.push_back(static_cast<uint32_t>(to.values.size()));
      to.values.push_back(share(0) + share(1) + share(2));
    };
    Mesh::for_each_attribute([&](auto attribute) { blend(mesh_.*attribute, result_.*attribute); });
  }

  const Mesh& mesh_;
  Transform to_focus_;
  double radius_;
  Mesh result_;
  std::unordered_map<uint64_t, uint32_t> middles_;
  /// Of the triangle that is being divided.
  Triangle corners_{};
  uint32_t face_ = 0;
};

}  // namespace

bool is_vast(const Bounds3d& box, const Focus& focus) {
  return !box.empty() && length(box.size()) > kVast * (box.distance_to(focus.center) + focus.radius);
}

std::optional<Mesh> divide_vast_triangles(const Mesh& mesh, const Transform& to_world, const Focus& focus) {
  bool has_any = false;
  for (size_t face = 0; face < mesh.face_count() && !has_any; ++face)
    has_any = is_vast(to_world.bounds(mesh.bounds_of(face)), focus);
  if (!has_any) return std::nullopt;
  TriangleDivider divider(mesh, to_world, focus);
  const std::vector<Triangle> triangles = triangulate(mesh);
  const std::vector<uint32_t> faces = faces_of_triangles(mesh);
  for (size_t i = 0; i < triangles.size(); ++i) divider.add(triangles[i], faces[i]);
  return std::move(divider).take();
}

}  // namespace raywright
