// A scene as the kernel sees it: flat, immutable arrays of floats that something else owns.
#pragma once

#include <array>
#include <span>

#include "kernel/bvh/bvh.h"
#include "kernel/light/environment.h"
#include "kernel/light/light_bvh.h"
#include "kernel/light/sun.h"
#include "kernel/shapes/shape.h"
#include "kernel/world_material.h"
#include "texture/program.h"

namespace raywright {

template <typename T>
using PerCorner = std::span<const std::array<T, 3>>;

struct ExactFaces;

/// One placed mesh. Each span has an entry for every triangle, or is empty.
struct Part {
  /// Packed, as in ShadingMesh.
  PerCorner<uint32_t> normals{};
  /// Likewise.
  PerCorner<uint32_t> tangents{}, bitangents{};
  PerCorner<Vec2f> uvs{}, second_uvs{};
  PerCorner<Color> colors{};
  PerCorner<float> alphas{};
  /// Added to first_slot.
  std::span<const uint16_t> slots{};
  /// Into World::material_slots.
  uint32_t first_slot = 0;
  /// Which of the world's emitters each triangle is, or kNone.
  std::span<const uint32_t> emitters{};
  /// Null unless its triangles stand for exact surfaces.
  const ExactFaces* exact = nullptr;

  RW_KERNEL uint32_t slot_of(uint32_t triangle) const {
    return first_slot + (slots.empty() ? 0 : slots[triangle]);
  }
};

/// Tells traversal which triangles the camera cannot see from behind.
struct OneSidedTriangles {
  std::span<const Part> parts;
  /// For each of World::material_slots, whether its material is one-sided.
  std::span<const uint8_t> slots;
};

RW_KERNEL bool is_one_sided(const Geometry& geometry, NodeRef leaf, uint32_t lane, uint32_t instance) {
  if (geometry.one_sided == nullptr || leaf.is_diced()) return false;
  const TriangleLeaf& triangles = geometry.leaf(leaf);
  const uint32_t first_part = instance == kNone ? 0 : geometry.instances[instance].first_part;
  const Part& part = geometry.one_sided->parts[first_part + triangles.part[lane]];
  return geometry.one_sided->slots[part.slot_of(triangles.triangle[lane])] != 0;
}

/// The same for every world.
struct Tables {
  GgxAlbedoTable ggx_albedo;
  SheenAlbedoTable sheen_albedo;
};

/// The solids that hold a medium, where one might touch or hold another, or hold the eye or a light.
struct Media {
  /// A BVH over their boxes.
  NodeRef root = NodeRef::none();
  /// Where they overlap, the earlier one counts.
  std::span<const PlacedShape> solids{};
  /// What the eye and the lights are in if they are in none of those. Null for air.
  const Medium* around = nullptr;
};

struct PatchSources;

struct World {
  /// The point of the scene that is at (0, 0, 0) here, chosen so that floats lose little.
  Vec3d origin{};
  /// See Scene::ray_offset.
  float ray_offset = 0;
  /// How wide a pixel is, at a distance from the eye.
  Vec3f eye{};
  float pixel_size = 0, pixel_angle = 0;
  Geometry geometry{};
  Bounds3f bounds{};
  /// Whether any instance moves while the shutter is open.
  bool moves = false;
  std::span<const Part> parts{};
  /// Indices of materials, in runs that parts share.
  std::span<const uint32_t> material_slots{};
  std::span<const WorldMaterial> materials{};
  std::span<const TextureStep> texture_steps{};
  Media media{};
  EnvironmentLight environment{};
  Suns suns{};
  LightBvh emitters{};
  /// What glows within instances, in their own spaces: a tree for each thing that they share.
  LightBvh instanced_emitters{};
  const Tables* tables = nullptr;
  /// Null unless the geometry holds patches. Then only a Tracer can trace it.
  const PatchSources* patches = nullptr;
};

}  // namespace raywright
