#include "scene/mesh_extractor.h"

namespace raywright {

uint32_t MeshExtractor::Gatherer::new_index(uint32_t index) {
  if (new_indices_[index] == kNone) {
    new_indices_[index] = static_cast<uint32_t>(gathered_.size());
    gathered_.push_back(index);
  }
  return new_indices_[index];
}

template <typename Value>
std::vector<Value> MeshExtractor::Gatherer::take(const std::vector<Value>& from) {
  std::vector<Value> values;
  values.reserve(gathered_.size());
  for (const uint32_t index : gathered_) {
    values.push_back(from[index]);
    new_indices_[index] = kNone;
  }
  gathered_.clear();
  return values;
}

MeshExtractor::MeshExtractor(const Mesh& whole)
    : whole_(whole), positions_(whole.positions.size()), materials_(whole.materials.size()) {
  Mesh::for_each_attribute(
      [&](auto attribute) { attributes_.emplace_back((whole.*attribute).values.size()); });
}

/// Values that go with positions are gathered in the same order as those, and so still need no indices.
template <typename Value>
CornerAttribute<Value> MeshExtractor::extract(const CornerAttribute<Value>& from, Gatherer& values,
                                              std::span<const uint32_t> faces) const {
  CornerAttribute<Value> to;
  if (from.empty()) return to;
  for (const uint32_t face : faces) {
    for (size_t corner = whole_.face_start(face); corner < whole_.face_start(face + 1); ++corner) {
      if (from.indices.empty()) {
        values.new_index(whole_.corners[corner]);
      } else {
        to.indices.push_back(values.new_index(from.indices[corner]));
      }
    }
  }
  to.values = values.take(from.values);
  return to;
}

Mesh MeshExtractor::extract(std::span<const uint32_t> faces) {
  Mesh mesh;
  if (!whole_.face_starts.empty()) mesh.face_starts = {0};
  for (const uint32_t face : faces) {
    for (const uint32_t position : whole_.corners_of(face))
      mesh.corners.push_back(positions_.new_index(position));
    if (!whole_.face_starts.empty()) mesh.face_starts.push_back(static_cast<uint32_t>(mesh.corners.size()));
    if (!whole_.face_materials.empty())
      mesh.face_materials.push_back(static_cast<uint16_t>(materials_.new_index(whole_.face_materials[face])));
  }
  if (mesh.corners.size() == 3 * faces.size()) mesh.face_starts = std::vector<uint32_t>();
  mesh.positions = positions_.take(whole_.positions);
  auto gatherer = attributes_.begin();
  Mesh::for_each_attribute(
      [&](auto attribute) { mesh.*attribute = extract(whole_.*attribute, *gatherer++, faces); });
  mesh.materials = whole_.face_materials.empty() ? whole_.materials : materials_.take(whole_.materials);
  mesh.crease_angle = whole_.crease_angle;
  mesh.fills_in_normals = whole_.fills_in_normals;
  return mesh;
}

}  // namespace raywright
