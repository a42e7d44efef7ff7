// A glTF file's nodes, with all that they hold and the tracks that change them.
#pragma once

#include "io/gltf/materials.h"
#include "io/gltf/meshes.h"
#include "io/gltf/motion.h"
#include "scene/scene.h"

namespace raywright::gltf {

struct RigNode {
  std::string name{};
  Pose pose{};
  std::optional<size_t> parent{};
  std::vector<size_t> children{};
  /// Whether it is in the scene that is shown. One that is not may still be a joint.
  bool shown = false;
  /// A node has a skin only if its mesh is bound to joints, and then the skin has them all.
  std::optional<size_t> mesh{}, skin{};
  /// Where copies of the mesh stand in its place, if any do.
  std::vector<Transform> instances{};
  /// In the node's own space.
  std::optional<Light> light{};
};

struct Joint {
  size_t node;
  /// From the space of the mesh at rest to the node's.
  Transform inverse_bind;
};

struct MountedCamera {
  size_t node;
  /// Its place and direction are the node's.
  Camera lens;
  std::optional<Size> size;
};

struct Rig {
  std::vector<RigNode> nodes{};
  /// Of all the nodes, with parents before their children.
  std::vector<size_t> order{};
  std::vector<MeshParts> meshes{};
  std::vector<std::vector<Joint>> skins{};
  std::vector<Track> tracks{};
  std::optional<MountedCamera> camera{};
};

/// The nodes of the file's default scene, with their meshes, skins and lights.
Rig read_rig(Document& document, Materials& materials, std::vector<Track> tracks);

}  // namespace raywright::gltf
