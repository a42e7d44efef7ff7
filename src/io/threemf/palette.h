// From the properties of triangles and beams to materials, corner colours and texture coordinates.
#pragma once

#include <set>

#include "io/threemf/model_part.h"
#include "scene/mesh.h"

namespace raywright::threemf {

/// Of one model part. Whatever is missing or undefined is left out, with one warning.
class Palette {
 public:
  Palette(const Package& package, const ModelPart& part, WarningSink warn)
      : package_(package), part_(part), warn_(std::move(warn)) {}

  /// For a mesh of the object's triangles from `first_triangle` on.
  void apply_materials(Mesh& mesh, const Object& object, size_t first_triangle);

  /// For a shape that has no corners. Null if there is no property.
  MaterialPtr plain_material(const Property& property);

 private:
  struct Appearance {
    MaterialPtr material{};
    std::optional<std::array<Color, 3>> colors{};
    std::optional<std::array<Vec2f, 3>> uvs{};
  };

  /// What decides a material: for each layer, its group and, unless it has coordinates, its entry.
  struct LayerSource {
    uint32_t group, entry;
    bool multiplies;

    auto operator<=>(const LayerSource&) const = default;
  };
  using LayerStack = std::vector<LayerSource>;

  Appearance appearance_of(const Property& property, const Property& of_object);
  Appearance layered_appearance(const PropertyGroup& group, const Property& property);
  /// Null unless the group and its entries exist.
  const PropertyGroup* group_of(const Property& property);

  MaterialPtr material_for(const LayerStack& stack);
  Material base_material(uint32_t group_id, uint32_t entry) const;
  void add_textured_display(const PropertyGroup& group, const TextureLayout& layout, Material& material);
  MipMapPtr texture(uint32_t id);
  void warn_once(const std::string& cause);

  const Package& package_;
  const ModelPart& part_;
  WarningSink warn_;
  std::map<LayerStack, MaterialPtr> materials_;
  /// By part_key.
  std::map<std::string, MipMapPtr> textures_;
  /// Of all the textures read and made so far.
  size_t pixels_ = 0;
  std::set<std::string> warnings_;
};

}  // namespace raywright::threemf
