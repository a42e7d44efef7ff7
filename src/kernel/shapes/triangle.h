// The surface of a triangle that a ray has hit.
#pragma once

#include "kernel/shapes/crossing.h"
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

/// Traversal measures a ray's height over the plane from the first corner, with a rounded normal.
RW_KERNEL float triangle_clearance(Vec3d from_first_corner, Vec3f normal) {
  return rounding_error<float>(8) * dot(abs(to_float(from_first_corner)), abs(normal));
}

/// What a mesh says of a point of one of its triangles, but for its normals.
RW_KERNEL void read_attributes(const World& world, const Part& part, uint32_t triangle, Vec3f weights,
                               SurfacePoint& surface) {
  surface.material = &world.materials[world.material_slots[part.slot_of(triangle)]];
  surface.uv = part.uvs.empty() ? Vec2f{weights.y, weights.z} : interpolate(part.uvs[triangle], weights);
  surface.second_uv = part.second_uvs.empty() ? surface.uv : interpolate(part.second_uvs[triangle], weights);
  if (!part.colors.empty()) surface.tint = interpolate(part.colors[triangle], weights);
  if (!part.lamps.empty()) surface.lamp = part.lamps[triangle];
}

RW_KERNEL void find_uv_gradients(const Part& part, uint32_t triangle, Vec3d edge1, Vec3d edge2,
                                 SurfacePoint& surface) {
  const bool second = surface.material->maps[kNormalMap].layout.second_uvs && !part.second_uvs.empty();
  const PerCorner<Vec2f> all = second ? part.second_uvs : part.uvs;
  const auto [a, b, c] = all.empty() ? std::array<Vec2f, 3>{{{0, 0}, {1, 0}, {0, 1}}} : all[triangle];
  const Vec3d normal = to_double(surface.normal) / (length(edge1) + length(edge2));
  const Vec3f towards_b = to_float(cross(edge2, normal));
  const Vec3f towards_c = to_float(cross(normal, edge1));
  surface.uv_gradients = {towards_b * (b.x - a.x) + towards_c * (c.x - a.x),
                          towards_b * (b.y - a.y) + towards_c * (c.y - a.y)};
}

/// Fills in `surface` in the space of the triangle's tree, where `line` is too. Returns the unrounded
/// position.
RW_KERNEL Vec3d own_triangle_surface(const World& world, const TriangleLeaf& leaf, uint32_t lane,
                                     const Part& part, const Line& line, SurfacePoint& surface) {
  // A point made from the corners is on the triangle however far the ray has come.
  const Vec3d first = to_double(leaf.vertex_at(0, lane));
  const Vec3d edge1 = to_double(leaf.vertex_at(1, lane)) - first;
  const Vec3d edge2 = to_double(leaf.vertex_at(2, lane)) - first;
  const Vec2d place = barycentrics(line.origin - first, line.direction, edge1, edge2);
  const Vec3d from_first = edge1 * place.x + edge2 * place.y;
  const Vec3f weights = to_float({1 - place.x - place.y, place.x, place.y});

  surface.normal = surface.shading_normal = leaf.normal_at(lane);
  surface.clearance = triangle_clearance(from_first, surface.normal);
  surface.set_position(first + from_first);

  const uint32_t triangle = surface.triangle = leaf.triangle[lane];
  surface.weights = {weights.y, weights.z};
  read_attributes(world, part, triangle, weights, surface);
  if (surface.material->has_normal_map()) find_uv_gradients(part, triangle, edge1, edge2, surface);
  if (!part.normals.empty() && part.normals[triangle][0] != kNoUnitVector) {
    shade_smooth(part.normals[triangle],
                 {to_float(-from_first), to_float(edge1 - from_first), to_float(edge2 - from_first)}, weights,
                 surface);
  }
  return first + from_first;
}

RW_KERNEL SurfacePoint triangle_surface(const World& world, const TriangleLeaf& leaf, const Part& part,
                                        const Ray& ray, const Hit& hit) {
  const Instance* instance = hit.instance == kNone ? nullptr : &world.geometry.instances[hit.instance];
  Line line{to_double(ray.origin), to_double(ray.direction)};
  if (instance != nullptr) line = line.through(instance->to_object);
  SurfacePoint surface;
  const Vec3d position = own_triangle_surface(world, leaf, hit.lane, part, line, surface);
  if (instance != nullptr) {
    surface.carry_out_of(instance->to_object);
    surface.set_position(instance->to_world.point(position));
  }
  return surface;
}

RW_KERNEL SurfacePoint triangle_surface(const World& world, const Ray& ray, const Hit& hit) {
  const TriangleLeaf& leaf = world.geometry.leaf(hit.leaf);
  const uint32_t first_part = hit.instance == kNone ? 0 : world.geometry.instances[hit.instance].first_part;
  const uint32_t part = first_part + leaf.part[hit.lane];
  SurfacePoint surface = triangle_surface(world, leaf, world.parts[part], ray, hit);
  surface.part = part;
  return surface;
}

}  // namespace raywright
