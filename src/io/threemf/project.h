// What PrusaSlicer, Bambu Studio and OrcaSlicer save beside the model.
#pragma once

#include "io/threemf/model_part.h"

namespace raywright::threemf {

/// One of the meshes that a slicer's object is made of.
struct Volume {
  enum class Role : uint8_t {
    kPart,
    kNegative,
    kHidden,  ///< a modifier, or a blocker or enforcer of supports
  };

  std::string name{};
  Role role = Role::kPart;
  /// From 1; 0 means the object's.
  uint32_t filament = 0;
  /// Bambu Studio's volumes are components, known by the object that they place. PrusaSlicer's are runs of
  /// triangles.
  uint32_t object = kNoId;
  size_t first_triangle = 0, end_triangle = 0;
};

struct ObjectSettings {
  std::string name;
  uint32_t filament = 0;
  std::vector<Volume> volumes;
};

struct BuildPlate {
  std::string name;
  /// Indices of the build's items.
  std::vector<size_t> items;
};

/// All empty for a file that no slicer saved.
struct Project {
  /// By the id of an object of the root part.
  std::map<uint32_t, ObjectSettings> objects;
  /// A null one has no known colour.
  std::vector<MaterialPtr> filaments;
  std::vector<BuildPlate> plates;
};

/// Settings that cannot be read are left out with a warning.
Project read_project(const Package& package, const ModelPart& root, const WarningSink& warn);

MaterialPtr filament_material(size_t number, Color color, std::string_view type = {});

}  // namespace raywright::threemf
