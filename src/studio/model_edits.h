// What options change in a model itself, before it is staged: its finish, its parts' looks and ids, and a
// section.
#pragma once

#include "scene/parts.h"
#include "studio/options.h"

namespace raywright {

class ModelEditor {
 public:
  /// Sizes and the section's place are settled by this first frame.
  ModelEditor(const Scene& first, const StudioOptions& options);

  /// All but what the next does.
  NodePtr edited(NodePtr root);
  /// Gives their looks and ids to the parts that are only pieces of a mesh. Those are mostly open, so this
  /// must come after any cutting and breaking, which need the whole.
  NodePtr with_pieces_dressed(const NodePtr& root) const;

 private:
  NodePtr dressed(NodePtr root) const;

  /// The names of the parts, if they get ids.
  std::optional<std::vector<std::string>> numbered_;
  PartMaterials materials_;
  std::optional<Refinisher> refinisher_;
  /// For what has no material, unless the studio gives it one.
  MaterialPtr plain_;
  std::optional<CuttingPlane> plane_;
  Mesher mesher_;
};

}  // namespace raywright
