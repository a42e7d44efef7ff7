#include "compile/glowing_meshes.h"

namespace raywright {

void add_triangle_emitters(const CompiledMesh& mesh, uint32_t part, uint32_t first_part,
                           BuildContext& context, EmitterList& emitters) {
  std::vector<uint32_t> numbers(mesh.triangles.size());
  for (uint32_t i = 0; i < numbers.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    numbers[i] =
        emitters.add({{mesh.positions[a], mesh.positions[b], mesh.positions[c]}, part - first_part, i},
                     context.materials.in_slot(context.parts[part].slot_of(i)));
  }
  context.parts[part].emitters = context.storage.keep(std::move(numbers));
}

EmitterList::Tree GlowingMeshes::tree_of(const MeshPtr& mesh, uint32_t part) {
  Part& placed = context_.parts[part];
  Pattern pattern(placed.slots.empty() ? 1 : mesh->materials.size());
  for (uint32_t i = 0; i < pattern.size(); ++i) {
    const WorldMaterial& material = context_.materials.in_slot(placed.first_slot + i);
    pattern[i] = {material.is_unlit ? 0 : material.brightness, material.two_sided_emission};
  }
  const float brightness = std::ranges::max(pattern).first;
  if (!(brightness > 0)) return {};
  for (auto& slot : pattern) slot.first /= brightness;

  const auto [entry, added] = lamps_.try_emplace({mesh.get(), std::move(pattern)});
  Lamp& lamp = entry->second;
  if (added) {
    // Only its BVH has kept the triangles.
    Storage unused;
    add_triangle_emitters(compile_mesh(*mesh, Transform::translation(-context_.bvh_of(mesh).center), unused),
                          part, part, context_, emitters_);
    lamp = {emitters_.build_tree(), placed.emitters, brightness};
  }
  placed.emitters = lamp.emitters;
  EmitterList::Tree tree = lamp.tree;
  tree.bound.intensity *= brightness / lamp.brightness;
  return tree;
}

}  // namespace raywright
