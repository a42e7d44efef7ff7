#include "studio/model_edits.h"

#include <fmt/core.h>

#include "base/error.h"
#include "scene/rewriting.h"
#include "scene/shatter/clipping.h"
#include "scene/strays.h"

namespace raywright {
namespace {

PartMaterials part_materials(const StudioOptions& options, double model_size, const PrintLayers& layers) {
  PartMaterials materials;
  for (const auto& [pattern, own] : options.edits.parts) {
    // A material that is named is wanted as it is. A colour alone is for the model's.
    const Material preset =
        preset_material({own.material ? own.material : options.look.material, own.color}, model_size);
    materials.emplace_back(pattern, std::make_shared<const Material>(refinished(
                                        preset, own.material ? Finish{} : options.edits.finish, layers)));
  }
  return materials;
}

CuttingPlane plane_of(const Section& section, const Bounds3d& model) {
  const int axis = max_axis(abs(section.normal));
  const double place = section.place.value_or(model.center()[axis]);
  if (!(place > model.lower[axis] && place < model.upper[axis])) {
    throw Error(fmt::format("--section does not cut it: {} runs from {:g} to {:g}", "xyz"[axis],
                            model.lower[axis] + 0, model.upper[axis] + 0));
  }
  // The middle of a model often has a ring of vertices, or the wall between two parts.
  const double nudge = 0x1p-21 * model.size()[axis];
  return {section.normal, place * section.normal[axis] - nudge};
}

}  // namespace

ModelEditor::ModelEditor(const Scene& first, const StudioOptions& options) : mesher_(options.mesher) {
  const ModelEdits& edits = options.edits;
  if (edits.numbers_parts) numbered_ = options.part_names;
  const PrintLayers layers = print_layers(first, options);
  if (edits.finish != Finish{} || edits.layer_height) refinisher_.emplace(edits.finish, layers);
  if (!first.wants_studio) plain_ = std::make_shared<const Material>();
  if (!edits.section && edits.parts.empty()) return;
  for (const PartLook& part : edits.parts) check_patterns(options.part_names, {&part.pattern, 1});
  const Bounds3d model = Outline(split_off_strays(first.root).model, options.surface_points).bounds();
  if (model.empty()) return;
  materials_ = part_materials(options, length(model.size()), layers);
  if (edits.section) plane_ = plane_of(*edits.section, model);
}

NodePtr ModelEditor::edited(NodePtr root) {
  if (refinisher_)
    root = (*refinisher_)(std::make_shared<const Node>(Node{.material = plain_, .children = {root}}));
  root = dressed(std::move(root));
  return plane_ ? sectioned(root, *plane_, mesher_) : root;
}

NodePtr ModelEditor::with_pieces_dressed(const NodePtr& root) const {
  if (!numbered_ && materials_.empty()) return root;
  const auto is_wanted = [&](const FilePart& part) {
    const auto names = [&](const auto& entry) {
      return entry.first != "*" && matches_any(part.name, {&entry.first, 1});
    };
    return (numbered_ && !part.name.empty()) || std::ranges::any_of(materials_, names);
  };
  // Pieces that found their own normals would show seams.
  const NodePtr smoothed = with_meshes_replaced(root, Operands::kLeave, [&](const MeshPtr& mesh) {
    if (std::ranges::none_of(mesh->parts, is_wanted) || !needs_normals_found(*mesh)) return mesh;
    const CuttableMesh whole(mesh, {});
    Mesh own = whole.mesh_of(whole.whole(), nullptr);
    return own.normals.empty() ? mesh : std::make_shared<const Mesh>(std::move(own));
  });
  const NodePtr split = with_parts_split_off(smoothed, is_wanted);
  return split == root ? root : dressed(split);
}

NodePtr ModelEditor::dressed(NodePtr root) const {
  if (numbered_) root = with_part_ids(root, *numbered_);
  return materials_.empty() ? root : with_part_materials(root, materials_);
}

}  // namespace raywright
