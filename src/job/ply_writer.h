// Writing a mesh whose colours are radiance.
#pragma once

#include <string>

#include "scene/mesh.h"

namespace raywright {

/// The bytes of a binary PLY file, with each vertex's colour tone-mapped to sRGB. The mesh is all triangles,
/// and has one colour for each position.
std::string encode_lit_ply(const Mesh& mesh);

}  // namespace raywright
