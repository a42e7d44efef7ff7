#include "scene/smoothing_groups.h"

#include <algorithm>
#include <map>

namespace raywright {
namespace {

class GroupSmoother {
 public:
  explicit GroupSmoother(Mesh& mesh) : mesh_(mesh), normals_(mesh.normals), shared_(mesh.positions.size()) {
    if (normals_.empty()) normals_ = {{Vec3f{}}, std::vector<uint32_t>(mesh.corners.size())};
    for (const Vec3f normal : normals_.values) is_stored_.push_back(normal != Vec3f{});
  }

  /// All the faces of one group must come before any of the next.
  void add(size_t face, uint32_t group) {
    const std::span<const uint32_t> vertices = mesh_.corners_of(face);
    const Vec3d normal = normalize(mesh_.area_vector_of(face));
    if (!is_finite(normal)) return;
    const auto own = static_cast<uint32_t>(normals_.values.size());
    if (group == 0) normals_.values.push_back(to_float(normal));
    for (size_t i = 0; i < vertices.size(); ++i) {
      uint32_t& index = normals_.indices[mesh_.face_start(face) + i];
      if (is_stored_[index]) continue;
      index = group == 0 ? own : shared_normal(vertices[i], group);
      if (group != 0) normals_.values[index] += to_float(normal * angle_at(vertices, i));
    }
  }

  void finish() {
    for (Vec3f& normal : normals_.values) normal = is_finite(normalize(normal)) ? normalize(normal) : Vec3f{};
  }

 private:
  struct SharedNormal {
    uint32_t group = 0, index = 0;
  };

  uint32_t shared_normal(uint32_t vertex, uint32_t group) {
    if (shared_[vertex].group != group) {
      shared_[vertex] = {group, static_cast<uint32_t>(normals_.values.size())};
      normals_.values.emplace_back();
    }
    return shared_[vertex].index;
  }

  /// Faces count by it (Thuermer and Wuethrich 1998).
  double angle_at(std::span<const uint32_t> vertices, size_t corner) const {
    const auto side = [&](size_t step) {
      return mesh_.positions[vertices[(corner + step) % vertices.size()]] - mesh_.positions[vertices[corner]];
    };
    const Vec3d next = side(1), previous = side(vertices.size() - 1);
    return std::atan2(length(cross(next, previous)), dot(next, previous));
  }

  Mesh& mesh_;
  CornerAttribute<Vec3f>& normals_;
  std::vector<bool> is_stored_;
  /// For each vertex.
  std::vector<SharedNormal> shared_;
};

}  // namespace

void apply_smoothing_groups(std::span<const SmoothingRun> runs, Mesh& mesh) {
  if (runs.empty() || (!mesh.normals.empty() && std::ranges::count(mesh.normals.values, Vec3f{}) == 0))
    return;
  if (mesh.normals.empty() && runs[0].first_face == 0 &&
      std::ranges::count(runs, 0, &SmoothingRun::group) == std::ssize(runs)) {
    mesh.crease_angle = 0;
    return;
  }
  std::multimap<uint32_t, size_t> by_group;
  for (size_t i = 0; i < runs.size(); ++i) by_group.emplace(runs[i].group, i);
  GroupSmoother smoother(mesh);
  for (const auto& [group, run] : by_group) {
    const size_t end = run + 1 < runs.size() ? runs[run + 1].first_face : mesh.face_count();
    for (size_t face = runs[run].first_face; face < end; ++face) smoother.add(face, group);
  }
  smoother.finish();
  mesh.fills_in_normals = runs[0].first_face > 0;
}

}  // namespace raywright
