#include "compile/workshop.h"

#include "base/error.h"
#include "compile/curve.h"
#include "compile/subdivision/refine.h"
#include "kernel/shapes/implicit.h"

namespace raywright {

const Workshop::MeshTree& Workshop::tree_of(const MeshPtr& mesh) {
  const auto [entry, added] = mesh_trees_.try_emplace(mesh);
  if (added) {
    const Vec3d center = mesh->corners.empty() ? Vec3d{} : boxes.of(mesh).center();
    const CompiledMesh compiled = compile_mesh(*mesh, Transform::translation(-center), storage);
    entry->second = {build_tree(std::array{compiled.as_part(0)}, {}, trees), compiled.part, center};
  }
  return entry->second;
}

std::span<const Piece> Workshop::pieces_of(const Shape& shape) {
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

MeshPtr Workshop::mesh_of(const Shape& shape) {
  if (const auto* mesh = std::get_if<MeshPtr>(&shape)) return *mesh;
  const auto* surface = std::get_if<Shared<Subdivision>>(&shape);
  if (surface == nullptr) return nullptr;
  MeshPtr& mesh = refined_[surface->get()];
  if (!mesh) mesh = std::make_shared<const Mesh>(refine(**surface));
  return mesh;
}

uint32_t Workshop::add_part(Part part, const Mesh& mesh, const Placement& placement) {
  if (placement.replaces_materials)
    part = {.normals = part.normals, .uvs = part.uvs, .second_uvs = part.second_uvs};
  part.first_slot = materials.slots_for(mesh, placement);
  parts.push_back(part);
  return static_cast<uint32_t>(parts.size() - 1);
}

}  // namespace raywright
