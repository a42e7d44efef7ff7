// Which shapes enclose a volume.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "scene/scene.h"

namespace raywright {

/// Looks at each mesh once, however often it is asked.
class SolidCheck {
 public:
  /// Nothing for a solid; else a phrase such as "a disk has no inside". CSG counts as solid.
  std::optional<std::string> fault_of(const Shape& shape);

 private:
  std::unordered_map<MeshPtr, std::optional<std::string>> meshes_;
};

}  // namespace raywright
