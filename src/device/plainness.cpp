#include "device/plainness.h"

namespace raywright {
namespace {

bool has_medium(const World& world, bool (*holds)(const Medium&)) {
  return (world.media.around != nullptr && holds(*world.media.around)) ||
         std::ranges::any_of(world.materials, [&](const WorldMaterial& material) {
           return holds(material.interior) || (material.exterior && holds(*material.exterior));
         });
}

bool has_shapes(const LightBvh& lights) {
  return std::ranges::any_of(
      lights.emitters, [](const Emitter& emitter) { return std::holds_alternative<ShapeEmitter>(emitter); });
}

}  // namespace

Plainness plainness_of(const World& world) {
  const Geometry& geometry = world.geometry;
  const bool is_steady = std::ranges::all_of(geometry.instances, &Instance::stays) &&
                         !has_medium(world, [](const Medium& medium) { return medium.grids != nullptr; });
  const bool has_exact_faces =
      std::ranges::any_of(world.parts, [](const Part& part) { return part.exact != nullptr; });
  Plainness plain;
  plain.traversal = is_steady && geometry.shape_count == 0;
  plain.shading = is_steady && world.media.solids.empty() && !has_shapes(world.emitters) &&
                  !has_shapes(world.instanced_emitters) &&
                  !has_medium(world, [](const Medium& medium) { return medium.scattering != Color{}; });
  plain.all = plain.traversal && plain.shading && !has_exact_faces &&
              std::ranges::none_of(world.materials, [](const WorldMaterial& material) {
                return material.is(MaterialTrait::kBlend);
              });

  plain.used_queues.set(HitQueues::kMisses);
  for (const uint32_t number : world.material_slots) {
    plain.used_queues.set(HitQueues::number_for(world.materials[number], plain.shading));
    if (has_exact_faces) plain.used_queues.set(HitQueues::number_for(world.materials[number], false));
  }
  for (const PlacedShape& shape : std::span(geometry.shapes, geometry.shape_count))
    plain.used_queues.set(HitQueues::number_for(world.materials[shape.material], false));
  return plain;
}

}  // namespace raywright
