// The surface of a triangle that a ray has hit.
#pragma once

#include "kernel/shapes/crossing.h"
#include "kernel/surface_point.h"
#include "math/unit_vector.h"

namespace raywright {

/// The weights of the second and third corners where a line meets a triangle, kept inside the triangle
/// (Möller and Trumbore 1997). `from` is the line's origin less the first corner.
template <typename D>
RW_KERNEL Vec2<D> barycentrics(Vec3<D> from, Vec3<D> direction, Vec3<D> edge1, Vec3<D> edge2) {
  const Vec3<D> swept = cross(from, direction);
  const D scale = 1 / dot(direction, cross(edge1, edge2));
  const D second = min(max(D(0), -dot(edge2, swept) * scale), D(1));
  return {second, min(max(D(0), dot(edge1, swept) * scale), 1 - second)};
}

template <typename T, typename F = float>
RW_KERNEL T interpolate(const std::array<T, 3>& corners, Vec3<F> weights) {
  return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
}

/// Traversal measures a ray's height over the plane from the first corner, with a rounded normal.
template <typename D, typename F>
RW_KERNEL F triangle_clearance(Vec3<D> from_first_corner, Vec3<F> normal) {
  return rounding_error<float>(8) * dot(abs(to_float(from_first_corner)), abs(normal));
}

/// Where a line meets a triangle. A point made from the corners is on it however far the ray has come.
template <typename F>
struct TrianglePlace {
  using Exact = Vec3<Like<double, F>>;

  RW_KERNEL TrianglePlace(const std::array<Vec3<F>, 3>& corners, Exact origin, Exact direction)
      : first(to_double(corners[0])),
        edge1(to_double(corners[1]) - first),
        edge2(to_double(corners[2]) - first) {
    const auto place = barycentrics(origin - first, direction, edge1, edge2);
    from_first = edge1 * place.x + edge2 * place.y;
    weights = to_float(Exact{1 - place.x - place.y, place.x, place.y});
  }

  /// Sets the position, clearance and normals.
  template <typename Surface>
  RW_KERNEL void shade_flat(Vec3<F> normal, Surface& surface) const {
    surface.normal = surface.shading_normal = normal;
    surface.clearance = triangle_clearance(from_first, normal);
    set_position(surface, first + from_first);
  }

  /// Then bends the shading normal, and finds the sag of Phong's curved triangle (Boubekeur and Alexa 2008).
  template <typename Surface>
  RW_KERNEL void shade_smooth(const std::array<Like<uint32_t, F>, 3>& packed, Surface& surface) const {
    if (!any(packed[0] != kNoUnitVector)) return;
    const std::array<Vec3<F>, 3> normals{unpack_unit_vector(packed[0]), unpack_unit_vector(packed[1]),
                                         unpack_unit_vector(packed[2])};
    const std::array<F, 3> sags{dot(to_float(-from_first), normals[0]),
                                dot(to_float(edge1 - from_first), normals[1]),
                                dot(to_float(edge2 - from_first), normals[2])};
    const Vec3<F> blended = interpolate(normals, weights);
    const auto bends = packed[0] != kNoUnitVector && dot(blended, surface.normal) > 0;
    surface.shading_normal = pick(bends, normalize(blended), surface.normal);
    surface.sag = pick(bends, interpolate(sags, weights), F(0));
  }

  Exact first, edge1, edge2, from_first;
  Vec3<F> weights;
};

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
  const TrianglePlace<float> place(leaf.corners_at(lane), line.origin, line.direction);
  place.shade_flat(leaf.normal_at(lane), surface);
  const uint32_t triangle = surface.triangle = leaf.triangle[lane];
  surface.weights = {place.weights.y, place.weights.z};
  read_attributes(world, part, triangle, place.weights, surface);
  if (surface.material->has_normal_map())
    find_uv_gradients(part, triangle, place.edge1, place.edge2, surface);
  if (!part.normals.empty()) place.shade_smooth(part.normals[triangle], surface);
  return place.first + place.from_first;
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
    set_position(surface, instance->to_world.point(position));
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
