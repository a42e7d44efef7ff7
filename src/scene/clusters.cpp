#include "scene/clusters.h"

#include <numeric>

#include "scene/brep/body.h"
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

std::vector<MeshPtr> solids_of(const MeshPtr& mesh) {
  if (mesh->exact && mesh->exact->is_closed) return {mesh};
  Surface surface = join_triangles(mesh->positions, corners_to_positions(*mesh, triangulate(*mesh)));
  const Shells shells = orient(surface).shells;
  if (shells.list.size() < 2 && surface.copies.empty()) return {mesh};

  std::vector<Bounds3d> boxes;
  boxes.reserve(shells.list.size());
  for (const Shell& shell : shells.list) boxes.push_back(shell.bounds);
  const auto is_cavity = [&](uint32_t shell) {
    return shells.list[shell].closed && shells.list[shell].volume < 0;
  };
  // Each solid is known by one of its shells.
  std::vector<uint32_t> solid_of_shell(boxes.size());
  for (const Cluster& cluster : separate(boxes)) {
    const bool is_hollow = std::ranges::any_of(cluster.members, is_cavity);
    for (const uint32_t shell : cluster.members)
      solid_of_shell[shell] = is_hollow ? cluster.members[0] : shell;
  }
  Mesh triangles{};
  triangles.positions = mesh->positions;
  triangles.crease_angle = 0;
  std::vector<std::vector<uint32_t>> faces(boxes.size());
  for (uint32_t triangle = 0; triangle < surface.triangle_count(); ++triangle) {
    const Triangle& corners = surface.triangles[triangle];
    triangles.corners.insert(triangles.corners.end(), corners.begin(), corners.end());
    if (const uint32_t shell = shells.of_triangle[triangle]; shell != kNone && shells.list[shell].closed)
      faces[solid_of_shell[shell]].push_back(triangle);
  }
  MeshExtractor extractor(triangles);
  std::vector<MeshPtr> solids;
  for (const std::vector<uint32_t>& own : faces) {
    if (!own.empty()) solids.push_back(std::make_shared<Mesh>(extractor.extract(own)));
  }
  return solids;
}

}  // namespace raywright
