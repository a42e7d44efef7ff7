#include "scene/shell.h"

#include <utility>

#include "scene/point_tree.h"

namespace raywright {
namespace {

/// A shell is inside another if its farthest vertices along the axes, both ways, all are.
constexpr uint32_t kProbesPerShell = 6;

/// A probe's id is its shell's index times kProbesPerShell, plus its own number.
std::vector<PointTree::Point> probes(const Surface& surface, const Shells& shells) {
  std::vector<PointTree::Point> result(kProbesPerShell * shells.list.size());
  for (uint32_t t = 0; t < surface.triangle_count(); ++t) {
    const uint32_t shell = shells.of_triangle[t];
    if (shell == kNone) continue;
    const Bounds3d& box = shells.list[shell].bounds;
    for (const Vec3d p : surface.points(t)) {
      for (int axis = 0; axis < 3; ++axis) {
        const uint32_t id = kProbesPerShell * shell + 2 * static_cast<uint32_t>(axis);
        if (p[axis] == box.lower[axis]) result[id] = {p, id};
        if (p[axis] == box.upper[axis]) result[id + 1] = {p, id + 1};
      }
    }
  }
  return result;
}

/// Whether the edge crosses the positive x axis, seen along z. The answer is the same from both of the edge's
/// triangles, so no ray slips between them or counts twice.
bool crosses_x_axis(Vec3d a, Vec3d b) {
  if (a.y > b.y) std::swap(a, b);
  return a.y <= 0 && b.y > 0 && cross(a, b).z > 0;
}

/// Whether a ray from the origin along z meets the triangle.
bool is_overhead(Vec3d a, Vec3d b, Vec3d c) {
  if ((crosses_x_axis(a, b) != crosses_x_axis(b, c)) == crosses_x_axis(c, a)) return false;
  const Vec3d normal = cross(b - a, c - a);
  return (dot(normal, a) > 0) == (normal.z > 0);
}

bool strictly_within(const Bounds3d& inner, const Bounds3d& outer) {
  return min_component(min(inner.lower - outer.lower, outer.upper - inner.upper)) > 0;
}

/// Finds the shells inside a closed one: a ray from each of their probes crosses it an odd number of times.
class ContentsFinder {
 public:
  ContentsFinder(const Surface& surface, const Shells& shells)
      : surface_(surface),
        shells_(shells.list),
        probes_(probes(surface, shells)),
        first_triangles_(shells.list.size(), kNone),
        next_triangles_(surface.triangles.size()),
        odd_probes_(shells.list.size()) {
    for (uint32_t t = 0; t < surface.triangle_count(); ++t) {
      const uint32_t shell = shells.of_triangle[t];
      if (shell != kNone) next_triangles_[t] = std::exchange(first_triangles_[shell], t);
    }
  }

  std::vector<uint32_t> shells_inside(uint32_t container) {
    const Bounds3d& box = shells_[container].bounds;
    std::vector<uint32_t> found;
    probes_.for_each_in(box, [&](const PointTree::Point& probe) {
      const uint32_t shell = probe.id / kProbesPerShell;
      if (probe.id % kProbesPerShell != 0 || !strictly_within(shells_[shell].bounds, box)) return;
      found.push_back(shell);
      odd_probes_[shell] = 0;
    });
    if (found.empty()) return found;
    for (uint32_t t = first_triangles_[container]; t != kNone; t = next_triangles_[t]) {
      count_crossings(surface_.points(t), box.lower.z);
    }
    std::erase_if(found, [&](uint32_t shell) { return odd_probes_[shell] != (1U << kProbesPerShell) - 1; });
    return found;
  }

 private:
  void count_crossings(const std::array<Vec3d, 3>& triangle, double floor) {
    Bounds3d beneath;
    for (const Vec3d p : triangle) beneath.extend(p);
    beneath.lower.z = floor;
    probes_.for_each_in(beneath, [&](const PointTree::Point& probe) {
      const Vec3d p = probe.position;
      if (!is_overhead(triangle[0] - p, triangle[1] - p, triangle[2] - p)) return;
      odd_probes_[probe.id / kProbesPerShell] ^= 1U << probe.id % kProbesPerShell;
    });
  }

  const Surface& surface_;
  std::span<const Shell> shells_;
  PointTree probes_;
  /// A linked list of each shell's triangles.
  std::vector<uint32_t> first_triangles_, next_triangles_;
  /// For each shell, a bit for each probe.
  std::vector<uint32_t> odd_probes_;
};

}  // namespace

std::vector<Nesting> nest_shells(const Surface& surface, const Shells& shells) {
  std::vector<Nesting> result;
  for (uint32_t shell = 0; shell < shells.list.size(); ++shell) {
    if (shells.list[shell].closed) result.push_back({shell, kNone});
  }
  if (result.size() < 2) return result;
  std::ranges::sort(result, {},
                    [&](Nesting n) { return std::pair(-shells.list[n.shell].bounds.size().x, n.shell); });

  ContentsFinder finder(surface, shells);
  std::vector<uint32_t> containers(shells.list.size(), kNone);
  for (auto& [shell, container] : result) {
    container = containers[shell];
    for (const uint32_t inner : finder.shells_inside(shell)) containers[inner] = shell;
  }
  return result;
}

}  // namespace raywright
