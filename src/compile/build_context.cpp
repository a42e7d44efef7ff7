#include "compile/build_context.h"

#include "base/error.h"
#include "compile/curve.h"
#include "compile/mesh.h"
#include "compile/subdivision/refine.h"
#include "kernel/shapes/implicit.h"
#include "scene/sameness.h"

namespace raywright {

BuildContext::MeshGlance BuildContext::glance_at(const Mesh& mesh) {
  const Vec3d first = mesh.positions.empty() ? Vec3d{} : mesh.positions.front();
  return {mesh.corners.size(), first.x, first.y, first.z};
}

const MeshBvh* BuildContext::earlier_bvh_of(const MeshPtr& mesh, bool is_solid) {
  const auto& known = is_solid ? earlier_.solid_bvhs : earlier_.bvhs;
  if (const auto same = known.find(mesh); same != known.end()) return &same->second;
  if (is_solid) return nullptr;
  if (earlier_meshes_.empty()) {
    for (const auto& [earlier, bvh] : earlier_.bvhs) earlier_meshes_.emplace(glance_at(*earlier), earlier);
  }
  const auto like = earlier_meshes_.find(glance_at(*mesh));
  return like != earlier_meshes_.end() && have_same_geometry(mesh, like->second)
             ? &earlier_.bvhs.at(like->second)
             : nullptr;
}

double BuildContext::rays_for_instance(std::span<const BvhTriangles> meshes) const {
  constexpr double kTypicalScene = 1e5;
  double triangles = 0;
  for (const BvhTriangles& mesh : meshes) triangles += static_cast<double>(mesh.triangles.size());
  return rays * std::min(triangles / kTypicalScene, 1.0);
}

const MeshBvh& BuildContext::bvh_of(const MeshPtr& mesh, bool is_solid) {
  const auto [entry, added] = (is_solid ? made.solid_bvhs : made.bvhs).try_emplace(mesh);
  MeshBvh& own = entry->second;
  if (!added) return own;
  if (const MeshBvh* kept = earlier_bvh_of(mesh, is_solid)) {
    own = *kept;
  } else {
    if (const Bounds3d box = boxes.of(mesh); !box.empty()) own.center = box.center();
    const CompiledMesh compiled =
        compile_mesh(*mesh, Transform::translation(-own.center), own.storage, shades);
    const std::array triangles{compiled.as_part(0)};
    own.bvh = build_bvh(triangles, {}, bvhs, {}, is_solid ? 0 : rays_for_instance(triangles));
    own.part = compiled.part;
  }
  storage.keep_one(own.storage);
  return own;
}

std::span<const Piece> BuildContext::pieces_of(const Shape& shape) {
  using Pieces = std::span<const Piece>;
  const auto once = [&](const auto& shared, const auto& make) -> Pieces {
    const auto [entry, added] = pieces_.try_emplace(shared.get());
    if (added) entry->second = make();
    return entry->second;
  };
  return std::visit(
      Overloaded{
          [](std::monostate) { return Pieces(); },
          [&](const Shared<Quadric>& quadric) {
            return once(quadric, [&] { return std::vector<Piece>{{&storage.share(quadric), quadric->box}}; });
          },
          [&](const Shared<Implicit>& implicit) {
            return once(implicit, [&] {
              const ImplicitView view{storage.share(implicit).formula, implicit->box};
              return std::vector<Piece>{{&storage.keep_one(view), implicit->box}};
            });
          },
          [&](const Shared<Curve>& curve) {
            return once(curve, [&] {
              return std::vector<Piece>{{&compile_curve(*curve, storage), boxes.of(shape)}};
            });
          },
          []<typename T>(const Shared<T>&) -> Pieces { throw Error("this kind of shape cannot be traced"); },
          [&](auto simple) {
            return Pieces(&(simple_ = {simple, boxes.of(shape)}), 1);
          }},
      shape);
}

std::span<const PointRun> BuildContext::runs_of(const Shared<PointCloud>& cloud, bool painted) {
  const auto [entry, added] = runs_.try_emplace({&storage.share(cloud), painted});
  if (!added) return entry->second;
  std::vector<PointRun> runs(cloud->boxes.size());
  for (size_t i = 0; i < runs.size(); ++i)
    runs[i] = {PointCloud::run_of(cloud->points, i), PointCloud::run_of(cloud->gaussians, i), painted};
  return entry->second = storage.keep(std::move(runs));
}

MeshPtr BuildContext::mesh_of(const Shape& shape) {
  if (const auto* mesh = std::get_if<MeshPtr>(&shape)) return *mesh;
  if (!std::holds_alternative<Shared<Subdivision>>(shape)) return nullptr;
  const Subdivision& surface = *std::get<Shared<Subdivision>>(shape);
  const auto find_in = [&](const MadeShapes& shapes) {
    const auto [first, end] = shapes.refined.equal_range(surface.cage);
    const auto found = std::find_if(first, end, [&](const auto& entry) {
      const Subdivision& known = entry.second.first;
      return known.scheme == surface.scheme && known.levels == surface.levels &&
             known.rounds_corners == surface.rounds_corners && known.creases == surface.creases;
    });
    return found != end ? found->second.second : nullptr;
  };
  if (MeshPtr mesh = find_in(made)) return mesh;
  MeshPtr mesh = find_in(earlier_);
  if (!mesh) mesh = std::make_shared<const Mesh>(refine(surface));
  made.refined.emplace(surface.cage, std::pair(surface, mesh));
  return mesh;
}

uint32_t BuildContext::add_part(const Part& part, const Mesh& mesh, const Placement& placement) {
  const auto number = static_cast<uint32_t>(parts.size());
  parts.push_back({.first_slot = materials.slots_for(mesh, placement)});
  part_meshes.push_back(&mesh);
  fill_in_part(number, part, placement);
  return number;
}

void BuildContext::fill_in_part(uint32_t number, Part part, const Placement& placement) {
  if (placement.replaces_materials)
    part = {.normals = part.normals, .uvs = part.uvs, .second_uvs = part.second_uvs, .exact = part.exact};
  part.first_slot = parts[number].first_slot;
  parts[number] = part;
}

}  // namespace raywright
