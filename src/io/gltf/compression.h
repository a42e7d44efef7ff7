// The two ways in which glTF files compress their geometry.
#pragma once

#include "io/gltf/accessor.h"

namespace raywright::gltf {

/// A buffer view's bytes, by its KHR_ or EXT_meshopt_compression object.
std::string unpack_meshopt(const Json& extension, std::string_view packed);

struct DracoMesh {
  /// Three for each triangle, and each less than the size of every attribute.
  std::vector<uint32_t> corners;
  /// Those that were asked for and that it has.
  std::map<std::string, Accessor> attributes;
};

/// The mesh of a primitive that has KHR_draco_mesh_compression.
DracoMesh unpack_draco(Document& document, const Json& primitive, std::span<const std::string> attributes);

}  // namespace raywright::gltf
