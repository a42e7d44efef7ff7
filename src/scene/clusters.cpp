#include "scene/clusters.h"

#include <numeric>

#include "scene/mesh_extractor.h"
#include "scene/orientation.h"
#include "scene/triangulation.h"

namespace raywright {

std::vector<Cluster> separate(std::span<const Bounds3d> boxes) {
  struct Pending {
    std::span<uint32_t> members;
    int axis, axes_left;
  };
  std::vector<uint32_t> order(boxes.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<Cluster> clusters;
  for (std::vector<Pending> pending{{order, 0, 3}}; !pending.empty();) {
    const Pending next = pending.back();
    pending.pop_back();
    const std::span<uint32_t> members = next.members;
    std::ranges::sort(members, {}, [&](uint32_t i) { return std::pair(boxes[i].lower[next.axis], i); });
    Bounds3d run;
    for (size_t start = 0, end = 1; end <= members.size(); ++end) {
      run.extend(boxes[members[end - 1]]);
      if (end < members.size() && boxes[members[end]].lower[next.axis] <= run.upper[next.axis]) continue;
      const std::span<uint32_t> part = members.subspan(start, end - start);
      const int axes_left = part.size() == members.size() ? next.axes_left - 1 : 2;
      if (part.size() == 1 || axes_left == 0) {
        clusters.push_back({run, {part.begin(), part.end()}});
      } else {
        pending.push_back({part, (next.axis + 1) % 3, axes_left});
      }
      run = {};
      start = end;
    }
  }
  return clusters;
}

std::vector<MeshPtr> clusters_of(const MeshPtr& mesh) {
  Surface surface = join_triangles(mesh->positions, corners_to_positions(*mesh, triangulate(*mesh)));
  const Shells shells = orient(surface).shells;
  std::vector<Bounds3d> boxes;
  boxes.reserve(shells.list.size());
  for (const Shell& shell : shells.list) boxes.push_back(shell.bounds);
  const std::vector<Cluster> clusters = separate(boxes);
  if (clusters.size() < 2) return {mesh};

  std::vector<uint32_t> cluster_of_shell(boxes.size());
  for (uint32_t i = 0; i < clusters.size(); ++i) {
    for (const uint32_t shell : clusters[i].members) cluster_of_shell[shell] = i;
  }
  std::vector<uint32_t> shell_of_triangle = shells.of_triangle;
  for (const auto [copy, original] : surface.copies) shell_of_triangle[copy] = shell_of_triangle[original];
  const std::vector<uint32_t> face_of_triangle = faces_of_triangles(*mesh);
  std::vector<std::vector<uint32_t>> faces(clusters.size());
  for (size_t triangle = 0; triangle < shell_of_triangle.size(); ++triangle) {
    if (shell_of_triangle[triangle] == kNone) continue;
    std::vector<uint32_t>& own = faces[cluster_of_shell[shell_of_triangle[triangle]]];
    if (own.empty() || own.back() != face_of_triangle[triangle]) own.push_back(face_of_triangle[triangle]);
  }
  MeshExtractor extractor(*mesh);
  std::vector<MeshPtr> meshes;
  meshes.reserve(faces.size());
  for (const std::vector<uint32_t>& own : faces)
    meshes.push_back(std::make_shared<Mesh>(extractor.extract(own)));
  return meshes;
}

}  // namespace raywright
