#include "scene/statistics.h"

#include <map>

#include "scene/brep/body.h"
#include "scene/orientation.h"
#include "scene/placement.h"
#include "scene/triangulation.h"

namespace raywright {
namespace {

/// The factor by which a transform scales every area, if there is one.
std::optional<double> area_scale(const Transform& t) {
  const double scale = dot(t.x, t.x);
  const double distortion = std::abs(dot(t.y, t.y) - scale) + std::abs(dot(t.z, t.z) - scale) +
                            length(Vec3d{dot(t.x, t.y), dot(t.y, t.z), dot(t.z, t.x)});
  if (distortion > scale * rounding_error<double>(64)) return std::nullopt;
  return scale;
}

/// Whether each coordinate of the result depends on one coordinate alone, so that boxes stay tight.
bool keeps_axes(const Transform& t) {
  return t.x * t.y == Vec3d{} && t.y * t.z == Vec3d{} && t.z * t.x == Vec3d{};
}

/// Analyses a mesh once, for any number of placements.
class MeshFigures {
 public:
  explicit MeshFigures(const Mesh& mesh)
      : surface_(join_triangles(mesh.positions, corners_to_positions(mesh, triangulate(mesh)))),
        used_(mesh.positions.size()) {
    for (uint32_t i = 0; i < surface_.triangle_count(); ++i) {
      if (surface_.area_vector(i) == Vec3d{}) continue;
      for (const uint32_t vertex : surface_.triangles[i]) used_[vertex] = true;
    }
    bounds_ = bounds({});
    area_ = area({});

    const Orientation orientation = orient(surface_);
    const std::vector<Shell>& shells = orientation.shells.list;
    // A wall between two solids is open by itself, but lets nothing out.
    closed_ = surface_.open_edges == 0 && std::ranges::any_of(shells, &Shell::closed) &&
              std::ranges::all_of(shells, [](const Shell& shell) { return shell.closed || shell.doubled; });
    for (const Shell& shell : shells) volume_ += shell.closed || mesh.exact ? shell.volume : 0;
    if (!mesh.exact) return;
    if (mesh.exact->is_closed) surface_.open_edges = surface_.non_manifold_edges = 0;
    closed_ = closed_ || mesh.exact->is_closed;
    area_ = mesh.exact->area;
    for (const auto& [triangle, extra] : mesh.exact->extra_volumes)
      beyond_facets_ += orientation.reversed[triangle] != 0 ? -extra : extra;
    volume_ = std::abs(volume_ + beyond_facets_);
  }

  void add_to(Statistics& total, const Transform& to_world) const {
    total.triangles += surface_.triangles.size();
    total.bounds.extend(keeps_axes(to_world) ? to_world.bounds(bounds_) : bounds(to_world));
    const std::optional<double> scale = area_scale(to_world);
    total.area += scale ? area_ * *scale : area(to_world);
    total.open_edges += surface_.open_edges;
    total.non_manifold_edges += surface_.non_manifold_edges;
    total.closed &= closed_;
    if (closed_) total.volume_beyond_facets += beyond_facets_ * std::abs(to_world.determinant());
    total.volume = total.volume.value_or(0) + volume_ * std::abs(to_world.determinant());
  }

 private:
  Bounds3d bounds(const Transform& to_world) const {
    Bounds3d box;
    for (size_t i = 0; i < used_.size(); ++i) {
      if (used_[i]) box.extend(to_world.point(surface_.positions[i]));
    }
    return box;
  }

  double area(const Transform& t) const {
    const Transform cofactors = t.cofactors();
    double sum = 0;
    for (uint32_t i = 0; i < surface_.triangle_count(); ++i) {
      sum += length(cofactors.vector(surface_.area_vector(i)));
    }
    return sum;
  }

  Surface surface_;
  /// Which positions a face with an area has. The others do not count towards the bounds.
  std::vector<bool> used_;
  Bounds3d bounds_;
  double area_ = 0;
  double volume_ = 0, beyond_facets_ = 0;
  bool closed_ = false;
};

}  // namespace

Statistics statistics(const Scene& scene) {
  Statistics total;
  std::map<const Mesh*, MeshFigures> figures;
  for_each_placement(*scene.root, [&](const Placement& placement) {
    const auto* mesh = std::get_if<MeshPtr>(placement.shape);
    if (const auto* cloud = std::get_if<Shared<PointCloud>>(placement.shape)) {
      total.points += (*cloud)->points.size();
      total.closed = false;
      for (const CloudPoint& point : (*cloud)->points)
        total.bounds.extend(placement.to_world.point((*cloud)->origin + to_double(point.position)));
    } else if (mesh == nullptr) {
      ++total.other_shapes;
    } else if (!(*mesh)->corners.empty()) {
      figures.try_emplace(mesh->get(), **mesh).first->second.add_to(total, placement.to_world);
    }
  });
  total.volume = total.closed ? std::optional(total.volume.value_or(0)) : std::nullopt;
  return total;
}

}  // namespace raywright
