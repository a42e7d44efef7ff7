#include "scene/hulls.h"

#include <algorithm>

#include "scene/enclosure.h"

namespace raywright {

MeshPtr with_open_hull(const Mesh& mesh, Vec3d up) {
  const auto is_one_sided = [](const MaterialPtr& material) { return material && material->one_sided; };
  if (std::ranges::none_of(mesh.materials, is_one_sided)) return nullptr;
  // One for each material, and a last for all the faces.
  std::vector<Enclosure> enclosures(mesh.materials.size() + 1);
  std::vector<Bounds3d> boxes(enclosures.size());
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const size_t slot = mesh.face_materials.empty() ? 0 : mesh.face_materials[face];
    enclosures[slot].add(mesh, face);
    boxes[slot].extend(mesh.bounds_of(face));
  }
  Enclosure& all = enclosures.back();
  for (size_t slot = 0; slot < mesh.materials.size(); ++slot) {
    all = {all.area_vector + enclosures[slot].area_vector, all.area + enclosures[slot].area,
           all.volume + enclosures[slot].volume};
    boxes.back().extend(boxes[slot]);
  }
  const auto is_hull = [&](size_t i) {
    Enclosure own = enclosures[i];
    own.add_floor(boxes[i].center() - mesh.positions[mesh.corners[0]], up);
    return boxes[i] == boxes.back() && own.is_closed() && own.volume < 0;
  };
  size_t hull = 0;
  while (hull < boxes.size() && !is_hull(hull)) ++hull;
  if (hull == boxes.size()) return nullptr;

  Mesh opened = mesh;
  for (size_t slot = 0; slot < mesh.materials.size(); ++slot) {
    if (!is_one_sided(mesh.materials[slot]) || (hull != slot && hull != mesh.materials.size())) continue;
    Material material = *mesh.materials[slot];
    material.camera_only = true;
    opened.materials[slot] = std::make_shared<Material>(std::move(material));
  }
  return std::make_shared<Mesh>(std::move(opened));
}

}  // namespace raywright
