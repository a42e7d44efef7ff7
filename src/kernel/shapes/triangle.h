// The surface of a triangle that a ray has hit.
#pragma once

#include "kernel/surface_point.h"
#include "math/unit_vector.h"

namespace raywright {

/// The weights of the second and third corners where a line meets a triangle, kept inside the triangle
/// (Möller and Trumbore 1997). `from` is the line's origin less the first corner.
RW_KERNEL Vec2d barycentrics(Vec3d from, Vec3d direction, Vec3d edge1, Vec3d edge2) {
  const Vec3d swept = cross(from, direction);
  const double scale = 1 / dot(direction, cross(edge1, edge2));
  const double second = std::min(std::max(0.0, -dot(edge2, swept) * scale), 1.0);
  return {second, std::min(std::max(0.0, dot(edge1, swept) * scale), 1 - second)};
}

template <typename T>
RW_KERNEL T interpolate(const std::array<T, 3>& corners, Vec3f weights) {
  return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
}

/// Bends the shading normal, and finds the sag of Phong's curved triangle (Boubekeur and Alexa 2008).
/// `to_corners` lead from the surface's position.
RW_KERNEL void shade_smooth(const std::array<uint32_t, 3>& packed, const std::array<Vec3f, 3>& to_corners,
                            Vec3f weights, SurfacePoint& surface) {
  std::array<Vec3f, 3> normals;
  std::array<float, 3> sags;
  for (int corner = 0; corner < 3; ++corner) {
    normals[corner] = unpack_unit_vector(packed[corner]);
    sags[corner] = dot(to_corners[corner], normals[corner]);
  }
  const Vec3f blended = interpolate(normals, weights);
  if (dot(blended, surface.normal) <= 0) return;
  surface.shading_normal = normalize(blended);
  surface.sag = interpolate(sags, weights);
}

RW_KERNEL SurfacePoint triangle_surface(const World& world, const Ray& ray, const Hit& hit) {
  const TriangleLeaf& leaf = world.geometry.leaf(hit.leaf);
  const Instance* instance = hit.instance == kNone ? nullptr : &world.geometry.instances[hit.instance];
  Vec3d origin = to_double(ray.origin);
  Vec3d direction = to_double(ray.direction);
  if (instance != nullptr) {
    origin = instance->to_object.point(origin);
    direction = instance->to_object.vector(direction);
  }

  // A point made from the corners is on the triangle however far the ray has come.
  const Vec3d first = to_double(leaf.vertex_at(0, hit.lane));
  const Vec3d edge1 = to_double(leaf.vertex_at(1, hit.lane)) - first;
  const Vec3d edge2 = to_double(leaf.vertex_at(2, hit.lane)) - first;
  const Vec2d place = barycentrics(origin - first, direction, edge1, edge2);
  const Vec3d from_first = edge1 * place.x + edge2 * place.y;
  const Vec3f weights = to_float({1 - place.x - place.y, place.x, place.y});

  SurfacePoint surface;
  surface.position = to_float(first + from_first);
  surface.normal = surface.shading_normal = leaf.normal_at(hit.lane);
  // Traversal measures a ray's height over the plane from the first corner, with a rounded normal.
  surface.clearance = rounding_error<float>(8) * dot(abs(to_float(from_first)), abs(surface.normal)) +
                      position_error(surface.position, surface.normal);

  const Part& part = world.parts[leaf.part[hit.lane] + (instance != nullptr ? instance->first_part : 0)];
  const uint32_t triangle = leaf.triangle[hit.lane];
  surface.material = &world.materials[world.material_slots[part.first_slot +
                                                           (part.slots.empty() ? 0 : part.slots[triangle])]];
  surface.uv = part.uvs.empty() ? Vec2f{weights.y, weights.z} : interpolate(part.uvs[triangle], weights);
  if (!part.colors.empty()) surface.tint = interpolate(part.colors[triangle], weights);
  if (!part.normals.empty() && part.normals[triangle][0] != kNoUnitVector) {
    shade_smooth(part.normals[triangle],
                 {to_float(-from_first), to_float(edge1 - from_first), to_float(edge2 - from_first)}, weights,
                 surface);
  }
  if (instance == nullptr) return surface;

  const Vec3d normal = instance->to_object.transposed(to_double(surface.normal));
  const double height_scale = 1 / length(normal);
  surface.position = to_float(instance->to_world.point(first + from_first));
  surface.normal = to_float(normal * height_scale);
  surface.shading_normal =
      to_float(normalize(instance->to_object.transposed(to_double(surface.shading_normal))));
  surface.sag *= static_cast<float>(height_scale);
  surface.clearance =
      static_cast<float>(surface.clearance * height_scale) + position_error(surface.position, surface.normal);
  return surface;
}

}  // namespace raywright
