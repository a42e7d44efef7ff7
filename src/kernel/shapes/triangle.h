// The surface of a triangle that a ray has hit.
#pragma once

#include "kernel/shapes/exact_face.h"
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

/// Which of a mesh's values at its corners a triangle's material needs.
enum CornerValues : uint8_t {
  kCornerUvs = 1,
  kCornerSecondUvs = 2,
  kCornerColors = 4,
  kCornerAlphas = 8,
  kCornerTangents = 16,
  /// Not the mesh's: see MaterialValues::has_pbrt_uvs.
  kPbrtUvs = 32,
  kExactSurface = 64
};

/// One of a mesh's, with all that every hit on it needs.
template <typename F>
struct TriangleOf {
  using U = Like<uint32_t, F>;

  Like<const WorldMaterial*, F> material;
  Like<const Part*, F> part;
  std::array<Vec3<F>, 3> corners;
  Vec3<F> normal;
  /// Packed, as in ShadingMesh.
  std::array<U, 3> corner_normals;
  /// Within its part.
  U number;
  U emitter;
  U corner_values;

  RW_KERNEL MaskOf<F> has(CornerValues values) const { return (corner_values & uint32_t{values}) != 0; }

  /// One of the part's arrays, at the three corners.
  template <typename Values>
  RW_KERNEL auto at_corners(Values Part::*values, MaskOf<F> lanes) const {
    return per_lane(lanes, [&](int lane) { return (lane_of(part, lane)->*values)[lane_of(number, lane)]; });
  }
};

RW_KERNEL TriangleOf<float> triangle_of(const World& world, const Part& part, uint32_t number,
                                        const std::array<Vec3f, 3>& corners, Vec3f normal) {
  const WorldMaterial& material = world.materials[world.material_slots[part.slot_of(number)]];
  uint32_t values = part.colors.empty() ? 0 : kCornerColors | (part.alphas.empty() ? 0 : kCornerAlphas);
  if (material.is(MaterialTrait::kTextured))
    values |= (!part.uvs.empty()       ? kCornerUvs
               : material.has_pbrt_uvs ? kPbrtUvs
                                       : 0) |
              (part.second_uvs.empty() ? 0 : kCornerSecondUvs) |
              (part.tangents.empty() ? 0 : kCornerTangents);
  if (part.exact != nullptr && part.exact->surface_of[number] != kNone) values |= kExactSurface;
  return {&material,
          &part,
          corners,
          normal,
          part.normals.empty() ? std::array<uint32_t, 3>{} : part.normals[number],
          number,
          part.emitters.empty() ? kNone : part.emitters[number],
          values};
}

RW_KERNEL TriangleOf<float> triangle_of(const World& world, const Part& part, const TriangleLeaf& leaf,
                                        uint32_t lane) {
  return triangle_of(world, part, leaf.triangle[lane], leaf.corners_at(lane), leaf.normal_at(lane));
}

/// Which of the world's parts a triangle that was hit belongs to.
RW_KERNEL uint32_t part_of(const Geometry& geometry, const Hit& hit) {
  const uint32_t first_part = hit.instance == kNone ? 0 : geometry.instances[hit.instance].first_part;
  return first_part + geometry.leaf(hit.leaf).part[hit.lane];
}

template <typename F>
RW_STAGE void interpolate_corner_values(const TriangleOf<F>& triangle, const Vec3<F>& weights,
                                        SurfacePointOf<F>& surface) {
  const auto blend = [&](CornerValues which, auto values, auto& result) {
    if (const MaskOf<F> lanes = triangle.has(which); any(lanes))
      result = pick(lanes, interpolate(triangle.at_corners(values, lanes), weights), result);
  };
  blend(kCornerUvs, &Part::uvs, surface.uv);
  surface.uv.x += pick(triangle.has(kPbrtUvs), surface.uv.y, F(0));
  surface.second_uv = surface.uv;
  blend(kCornerSecondUvs, &Part::second_uvs, surface.second_uv);
  blend(kCornerColors, &Part::colors, surface.tint);
  blend(kCornerAlphas, &Part::alphas, surface.tint_alpha);
}

/// What a mesh says of a point of one of its triangles, but for its normals.
template <typename F>
RW_KERNEL void read_attributes(const TriangleOf<F>& triangle, const Vec3<F>& weights,
                               SurfacePointOf<F>& surface) {
  surface.material = triangle.material;
  surface.emitter = triangle.emitter;
  surface.triangle = triangle.number;
  surface.weights = surface.uv = surface.second_uv = {weights.y, weights.z};
  if (any(triangle.corner_values != 0)) interpolate_corner_values(triangle, weights, surface);
}

template <typename F, typename D>
RW_KERNEL std::array<Vec3<F>, 2> uv_gradients_of(const std::array<Vec2<F>, 3>& uvs, Vec3<D> edge1,
                                                 Vec3<D> edge2, Vec3<F> normal) {
  const Vec3<D> scaled = to_double(normal) * (1 / dot(to_double(normal), cross(edge1, edge2)));
  const Vec3<F> towards_b = to_float(cross(edge2, scaled)), towards_c = to_float(cross(scaled, edge1));
  return {towards_b * (uvs[1].x - uvs[0].x) + towards_c * (uvs[2].x - uvs[0].x),
          towards_b * (uvs[1].y - uvs[0].y) + towards_c * (uvs[2].y - uvs[0].y)};
}

/// Turns the gradients of u and v to a mesh's own tangent and bitangent, unless one of those is zero.
template <typename F>
RW_KERNEL void take_own_tangents(const std::array<Vec3<F>, 2>& own, MaskOf<F> lanes,
                                 SurfacePointOf<F>& surface) {
  using U = Like<uint32_t, F>;
  constexpr float kLeastGradient = 0x1p-20F;
  lanes = lanes && length(own[0]) * length(own[1]) > 0;
  for (int i = 0; i < 2; ++i) {
    Vec3<F>& gradient = surface.uv_gradients[i];
    gradient = pick(lanes, normalize(own[i]) * max(length(gradient), F(kLeastGradient)), gradient);
  }
  surface.has_own_tangents = pick(lanes, U(1), U(0));
}

template <typename F>
RW_STAGE void find_uv_gradients(const TriangleOf<F>& triangle, const Vec3<F>& weights,
                                SurfacePointOf<F>& surface) {
  using Uvs = std::array<Vec2<F>, 3>;
  const MaskOf<F> has_uvs = triangle.has(kCornerUvs);
  const Uvs uvs = pick(has_uvs, triangle.at_corners(&Part::uvs, has_uvs),
                       Uvs{{{0, 0}, {1, 0}, {pick(triangle.has(kPbrtUvs), F(1), F(0)), 1}}});
  const auto edge = [&](int k) { return to_double(triangle.corners[k]) - to_double(triangle.corners[0]); };
  surface.uv_gradients = uv_gradients_of(uvs, edge(1), edge(2), surface.normal);
  const MaskOf<F> has_tangents = triangle.has(kCornerTangents);
  if (!any(has_tangents)) return;
  const auto blend = [&](PerCorner<uint32_t> Part::*vectors) {
    const auto packed = triangle.at_corners(vectors, has_tangents);
    return pick(packed[0] != kNoUnitVector, interpolate(unpack_corner_normals(packed), weights), Vec3<F>{});
  };
  take_own_tangents<F>({blend(&Part::tangents), blend(&Part::bitangents)}, has_tangents, surface);
}

/// `line` starts at the hit.
template <typename F, typename D>
RW_STAGE_CALL void move_to_exact_surface(const TriangleOf<F>& triangle, const LineOf<D>& line,
                                         const Vec3<F>& weights, SurfacePointOf<F>& surface) {
  using U = Like<uint32_t, F>;
  const ExactHitOf<F> hit = per_lane(triangle.has(kExactSurface), [&](int lane) {
    const Part& part = *lane_of(triangle.part, lane);
    const uint32_t number = lane_of(triangle.number, lane);
    return find_exact_hit(*part.exact, number, lane_of(line, lane),
                          interpolate(part.uvs[number], lane_of(weights, lane)),
                          lane_of(triangle.normal, lane));
  });
  const MaskOf<F> found = dot(hit.normal, triangle.normal) > 0;
  surface.shading_normal = pick(found, hit.normal, surface.shading_normal);
  surface.sag = pick(found, hit.sag, surface.sag);
  surface.exact_shift = hit.shift;
  surface.is_exact = pick(found, U(1), U(0));
}

/// Fills in `surface` in the space of the triangle's BVH, where `line` is too. Returns the unrounded
/// position, which is made from the corners, and so is on the triangle however far the ray has come.
template <typename F, typename D>
RW_KERNEL Vec3<D> own_triangle_surface(const TriangleOf<F>& triangle, const LineOf<D>& line,
                                       SurfacePointOf<F>& surface) {
  const Vec3<D> first = to_double(triangle.corners[0]);
  const Vec3<D> edge1 = to_double(triangle.corners[1]) - first,
                edge2 = to_double(triangle.corners[2]) - first;
  const Vec2<D> place = barycentrics(line.origin - first, line.direction, edge1, edge2);
  const Vec3<D> from_first = edge1 * place.x + edge2 * place.y;
  const Vec3<F> weights = to_float(Vec3<D>{1 - place.x - place.y, place.x, place.y});
  surface.normal = surface.shading_normal = triangle.normal;
  surface.clearance = triangle_clearance(from_first, triangle.normal);
  surface.set_position(first + from_first);
  // Rounding may have let the ray through another face in the same plane, which the next ray must clear too.
  // From very far off that would be too much to allow for.
  const F own_size =
      max_component(abs(surface.position)) + max_component(abs(to_float(edge1)) + abs(to_float(edge2)));
  surface.clearance += min(triangle_clearance(line.origin - first, triangle.normal), own_size * 0x1p-17F);

  // The sag is that of Phong's curved triangle (Boubekeur and Alexa 2008).
  if (const auto& packed = triangle.corner_normals; any(packed[0] != kNoUnitVector)) {
    const std::array<Vec3<F>, 3> normals = unpack_corner_normals(packed);
    const std::array<F, 3> sags{dot(to_float(-from_first), normals[0]),
                                dot(to_float(edge1 - from_first), normals[1]),
                                dot(to_float(edge2 - from_first), normals[2])};
    const Vec3<F> blended = interpolate(normals, weights);
    const MaskOf<F> bends = packed[0] != kNoUnitVector && dot(blended, surface.normal) > 0;
    surface.shading_normal = pick(bends, normalize(blended), surface.normal);
    surface.sag = pick(bends, interpolate(sags, weights), F(0));
  }
  if (!kPlainOnly && any(triangle.has(kExactSurface)))
    move_to_exact_surface(triangle, LineOf<D>{first + from_first, line.direction}, weights, surface);
  read_attributes(triangle, weights, surface);
  if (any(surface.needs_uv_gradients())) find_uv_gradients(triangle, weights, surface);
  return first + from_first;
}

/// `instance` is null for a triangle of the world's own BVH.
template <typename F>
RW_STAGE SurfacePointOf<F> triangle_surface(const TriangleOf<F>& triangle, Like<const Instance*, F> instance,
                                            const RayOf<F>& ray) {
  using D = Like<double, F>;
  const MaskOf<F> is_instanced = instance != nullptr;
  const auto transform = [&](bool is_inwards) {
    return per_lane(is_instanced, [&](int lane) {
      const Instance& own = *lane_of(instance, lane);
      return is_inwards ? own.to_object_at(lane_of(ray.time, lane))
                        : own.to_world_at(lane_of(ray.time, lane));
    });
  };
  LineOf<D> line{to_double(ray.origin), to_double(ray.direction)};
  if (any(is_instanced)) line = line.through(transform(true));
  SurfacePointOf<F> surface;
  surface.time = ray.time;
  const Vec3<D> position = own_triangle_surface(triangle, line, surface);
  if (!any(is_instanced)) return surface;
  SurfacePointOf<F> placed = surface;
  placed.carry_out_of(transform(true));
  placed.set_position(transform(false).point(position));
  if (any(placed.emitter != kNone))
    placed.instance_emitter =
        per_lane(is_instanced, [&](int lane) { return lane_of(instance, lane)->emitter; });
  // Returning one variable everywhere spares a copy.
  surface = pick(is_instanced, placed, surface);
  return surface;
}

RW_KERNEL const Instance* instance_of(const Geometry& geometry, const Hit& hit) {
  return hit.instance == kNone ? nullptr : &geometry.instances[hit.instance];
}

/// Of a triangle that was hit at time 0, in the world.
RW_KERNEL Vec3f plane_normal(const Geometry& geometry, const Hit& hit) {
  const Vec3f normal = geometry.leaf(hit.leaf).normal_at(hit.lane);
  const Instance* instance = instance_of(geometry, hit);
  return instance == nullptr ? normal
                             : to_float(normalize(instance->to_object.transposed(to_double(normal))));
}

RW_KERNEL SurfacePoint triangle_surface(const World& world, const TriangleLeaf& leaf, const Part& part,
                                        const Ray& ray, const Hit& hit) {
  return triangle_surface(triangle_of(world, part, leaf, hit.lane), instance_of(world.geometry, hit), ray);
}

RW_KERNEL SurfacePoint triangle_surface(const World& world, const Ray& ray, const Hit& hit) {
  const uint32_t part = part_of(world.geometry, hit);
  SurfacePoint surface = triangle_surface(world, world.geometry.leaf(hit.leaf), world.parts[part], ray, hit);
  surface.part = part;
  return surface;
}

}  // namespace raywright
