// A glTF file's cameras and lights.
#pragma once

#include "io/gltf/rig.h"

namespace raywright::gltf {

/// The camera of the node of that index, which must have one.
MountedCamera camera_of(const Document& document, size_t node);
/// Unscaled, and looking down the node's -z.
Camera placed(Camera lens, const Transform& to_world);

/// The light of a node, in the node's space.
std::optional<Light> light_of(Document& document, const Json& node);

}  // namespace raywright::gltf
