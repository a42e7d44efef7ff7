// A glTF file's meshes.
#pragma once

#include "io/gltf/deformation.h"
#include "io/gltf/materials.h"

namespace raywright::gltf {

/// A mesh's primitives are joined, as they are often pieces of one surface. Only each clear solid stays
/// apart, since an inside has one material.
using MeshParts = std::vector<DeformableMesh>;

/// The file's meshes of the given indices. The others, and those with nothing to draw, are empty.
std::vector<MeshParts> read_meshes(Document& document, Materials& materials, const std::set<size_t>& wanted);

}  // namespace raywright::gltf
