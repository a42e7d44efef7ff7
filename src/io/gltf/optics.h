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

/// The factor by which lights are dimmed, all alike, to add to a studio's and not to drown them. glTF gives
/// candelas and lux but no exposure, and exporters differ by a factor of 683 in what they make of a lamp.
float studio_dimming(std::span<const Light> lights, const Bounds3d& model);
void dim(Light& light, float factor);

}  // namespace raywright::gltf
