// What a camera ray meets first, with no light on it. Passes and edge lines are made from this.
#pragma once

#include "kernel/shapes/exact_face.h"
#include "kernel/vertex.h"

namespace raywright {

struct FirstSurface {
  enum class Kind : uint8_t { kNothing, kShadowCatcher, kFloor, kSubject };

  Kind kind = Kind::kNothing;
  Color albedo{};
  /// For shading, and on the eye's side.
  Vec3f normal{};
  /// Likewise, but bent by no map.
  Vec3f unbent_normal{};
  /// In the world's coordinates; on the exact surface, if there is one.
  Vec3f position{};
  float depth = 0;
  uint32_t part_id = 0;
  /// One of the world's placed meshes, and the face of a B-rep; or kNone.
  uint32_t mesh = kNone, face = kNone;
};

RW_KERNEL FirstSurface first_surface(const Vertex& vertex, Vec3f eye) {
  using enum FirstSurface::Kind;
  const SurfacePoint& surface = vertex.surface;
  const WorldMaterial& material = *surface.material;
  return {.kind = material.catches_shadows ? kShadowCatcher
                  : material.is_ground     ? kFloor
                                           : kSubject,
          .albedo = material.nominal_color != material.color.value ? material.nominal_color * surface.tint
                                                                   : vertex.color,
          .normal = vertex.frame.z,
          .unbent_normal = surface.shading_normal * vertex.side,
          .position = surface.position,
          .depth = length(surface.position - eye),
          .part_id = material.part_id};
}

/// For a ray that was traced, which knows its mesh and its exact surface.
RW_KERNEL FirstSurface first_surface(const Vertex& vertex, Vec3f eye, Vec3f direction) {
  const SurfacePoint& surface = vertex.surface;
  FirstSurface found = first_surface(vertex, eye);
  found.position += direction * surface.exact_shift;
  found.depth += surface.exact_shift;
  found.mesh = surface.part;
  const ExactFaces* exact = surface.part != kNone ? vertex.world().parts[surface.part].exact : nullptr;
  if (exact != nullptr) found.face = exact->face_of[surface.triangle];
  return found;
}

}  // namespace raywright
