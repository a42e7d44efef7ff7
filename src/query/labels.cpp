#include "query/labels.h"

#include "scene/brep/body.h"
#include "scene/parts.h"
#include "scene/rewriting.h"
#include "scene/triangulation.h"

namespace raywright {

Labels::Labels(const NodePtr& root)
    : part_names_(raywright::part_names(*root)), root_(with_part_ids(root, part_names_)) {
  std::unordered_map<std::string_view, uint32_t> ids{{"", 0}};
  for (const std::string& name : part_names_) ids.emplace(name, ids.size());
  with_meshes_replaced(root_, Operands::kLeave, [&](const MeshPtr& mesh) {
    MeshLabels& own = meshes_[mesh.get()] = {mesh->exact                 ? mesh->exact->faces
                                             : mesh->face_starts.empty() ? std::vector<uint32_t>()
                                                                         : faces_of_triangles(*mesh)};
    uint32_t outer = 0;
    for (const FilePart& part : mesh->parts) {
      const uint32_t id = ids[part.name];
      if (!part.is_group) outer = id;
      own.runs.emplace_back(part.first_face, id != 0 ? id : outer);
    }
    return mesh;
  });
}

Label Labels::of(const CompiledWorld& compiled, const WorldMaterial& material, uint32_t part,
                 uint32_t triangle) const {
  Label label{material.part_id - 1};
  const auto mesh = part == kNone ? meshes_.end() : meshes_.find(compiled.part_meshes[part]);
  if (mesh == meshes_.end()) return label;
  const auto& [faces, runs] = mesh->second;
  label.face = faces.empty() ? triangle : faces[triangle];
  const auto next = std::ranges::upper_bound(runs, label.face, {}, [](const auto& run) { return run.first; });
  if (next != runs.begin() && next[-1].second != 0) label.part = next[-1].second - 1;
  return label;
}

}  // namespace raywright
