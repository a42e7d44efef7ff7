// A glTF file's materials, each read when a mesh first uses it.
#pragma once

#include "io/gltf/textures.h"

namespace raywright::gltf {

/// Three numbers, each held between 0 and `greatest`.
Color color_of(const Json& numbers, double fallback, double greatest = 1);

struct BoundMaterial {
  /// Null for a primitive that has none.
  MaterialPtr material{};
  /// The n of the TEXCOORD_n that its maps take as a mesh's first and second coordinates, if any.
  std::vector<size_t> uv_sets{};
  bool needs_tangents = false;
};

class Materials {
 public:
  explicit Materials(Document& document) : document_(document), textures_(document) {}

  const BoundMaterial& of(const Json& primitive);
  /// After the document has changed: what the material was and what it now is, for the same coordinates. Both
  /// are null if no mesh uses it.
  std::pair<MaterialPtr, MaterialPtr> read_again(size_t index);
  /// Gives the materials their textures.
  void finish() { textures_.finish(); }

  /// The one whose materials replace the usual ones, by KHR_materials_variants.
  std::optional<size_t> variant;

 private:
  Document& document_;
  Textures textures_;
  std::map<size_t, BoundMaterial> known_;
  BoundMaterial none_;
};

}  // namespace raywright::gltf
