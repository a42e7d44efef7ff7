// The triangles or points of one of a glTF mesh's primitives, and their attributes, however they are stored.
#pragma once

#include "io/gltf/accessor.h"

namespace raywright::gltf {

/// How many triangles a primitive says that it has. Nothing is read to find out.
size_t declared_triangles(const Json& primitive);
size_t declared_points(const Json& primitive);

class Primitive {
 public:
  /// It must have triangles or points. `attributes` are all that will be asked for, besides the positions.
  Primitive(Document& document, Json source, std::vector<std::string> attributes);

  const Accessor& positions() const { return *positions_; }
  /// Three for each triangle, or one for each point, each an index of the positions.
  const std::vector<uint32_t>& corners() const { return corners_; }
  /// With an element of at least `width` numbers for each position.
  std::optional<Accessor> attribute(const std::string& name, size_t width) const;

 private:
  void read_corners();

  Document& document_;
  Json source_;
  std::map<std::string, Accessor> unpacked_;
  std::optional<Accessor> positions_;
  std::vector<uint32_t> corners_;
};

}  // namespace raywright::gltf
