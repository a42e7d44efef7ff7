// Meshes that morph targets and skins bend.
#pragma once

#include "math/transform.h"
#include "scene/mesh.h"

namespace raywright::gltf {

struct DeformableMesh {
  /// How a morph target at full weight moves a vertex.
  struct Offset {
    uint32_t vertex, target;
    Vec3f position, normal;
  };

  /// A joint's share of a vertex. The shares of one vertex add up to 1, unless it has none.
  struct JointWeight {
    uint32_t joint;
    float share;
  };

  /// Its normals, if it has any, go with its positions.
  MeshPtr rest;
  std::vector<Offset> offsets{};
  /// Those of each vertex in turn, and where each vertex's end. Both are empty if no vertex has any.
  std::vector<JointWeight> bonds{};
  std::vector<size_t> bond_ends{};
};

struct Deformation {
  /// Of the morph targets. Those that are missing are 0.
  std::vector<double> weights;
  /// From the mesh's space to the world, for every joint that it is bound to. Empty without a skin.
  std::vector<Transform> joints;

  bool operator==(const Deformation&) const = default;
};

/// The mesh at rest itself, if nothing moves it.
MeshPtr deform(const DeformableMesh& mesh, const Deformation& deformation);

}  // namespace raywright::gltf
