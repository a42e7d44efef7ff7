// Sampling the emitters from a point, and the pdf of doing so.
#pragma once

#include "kernel/light/shape_emitter.h"
#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/triangle.h"

namespace raywright {

/// In which of those lanes the emitter is of this kind.
template <typename Kind, typename Index>
RW_KERNEL MaskOf<Index> emitters_of_kind(const World& world, Index emitters, MaskOf<Index> lanes) {
  if (!any(lanes)) return false;
  return lanes && look_up(filled(lanes, emitters), [&](int emitter) {
           return std::holds_alternative<Kind>(world.emitters.emitters[emitter]);
         });
}

/// `value_of(emitter)`, for lanes whose emitters are all of this kind.
template <typename Kind, typename Index, typename ValueOf>
RW_KERNEL auto of_emitters(const World& world, Index emitters, MaskOf<Index> lanes, const ValueOf& value_of) {
  return look_up(filled(lanes, emitters), [&](int emitter) {
    return value_of(*std::get_if<Kind>(&world.emitters.emitters[emitter]));
  });
}

RW_KERNEL TriangleOf<float> triangle_of(const World& world, const TriangleEmitter& emitter) {
  return triangle_of(world, world.parts[emitter.part], emitter.triangle, emitter.corners, emitter.normal);
}

/// Evenly over it.
template <typename F>
RW_KERNEL SurfacePointOf<F> point_on(const TriangleOf<F>& triangle, Vec2<F> u) {
  const Vec3<F> weights = sample_triangle(u);
  const auto first = to_double(triangle.corners[0]);
  const auto from_first = (to_double(triangle.corners[1]) - first) * convert<double>(weights.y) +
                          (to_double(triangle.corners[2]) - first) * convert<double>(weights.z);
  SurfacePointOf<F> surface;
  surface.normal = surface.shading_normal = triangle.normal;
  surface.clearance = triangle_clearance(from_first, surface.normal);
  surface.set_position(first + from_first);
  read_attributes(triangle, weights, surface);
  return surface;
}

/// By solid angle from `from`, for a point of a glowing triangle or shape, once its emitter has been chosen.
template <typename F>
RW_KERNEL F emitter_pdf(const World& world, Like<int, F> emitters, const SurfacePointOf<F>& surface,
                        const Vec3<F>& from, MaskOf<F> lanes) {
  const F distance = length(surface.position - from);
  const Vec3<F> direction = (surface.position - from) / distance;
  const MaskOf<F> on_triangle = emitters_of_kind<TriangleEmitter>(world, emitters, lanes);
  const F pdf = per_lane(lanes && !on_triangle, [&](int lane) {
    return shape_emitter_pdf(*std::get_if<ShapeEmitter>(&world.emitters.emitters[lane_of(emitters, lane)]),
                             lane_of(from, lane), lane_of(direction, lane));
  });
  if (!any(on_triangle)) return pdf;
  const F area = of_emitters<TriangleEmitter>(world, emitters, on_triangle,
                                              [](const TriangleEmitter& emitter) { return emitter.area; });
  return pick(on_triangle, square(distance) / (area * abs(dot(surface.normal, direction))), pdf);
}

/// That sample_emitters gives this point of an emitter.
template <typename F>
RW_STAGE F emitters_pdf(const World& world, const SurfacePointOf<F>& surface, const Vec3<F>& from,
                        MaskOf<F> lanes) {
  const Like<int, F> emitters = filled(lanes, convert<int>(surface.emitter));
  const F chance = world.emitters.chance_of(emitters, from, lanes);
  return pick(chance > 0, chance * emitter_pdf(world, emitters, surface, from, lanes), F(0));
}

/// The light that a point of an emitter sends to `from`.
template <typename F>
RW_STAGE EmitterSampleOf<F> light_from(const World& world, Like<int, F> emitters,
                                       const SurfacePointOf<F>& surface, const Vec3<F>& from,
                                       MaskOf<F> lanes) {
  const Vec3<F> way = surface.position - from, direction = way / length(way);
  const F pdf = emitter_pdf(world, emitters, surface, from, lanes);
  // The shadow ray must end clear of the surface, and rounding its direction moves its far end.
  const F margin = surface.clearance + rounding_error<float>(16) * dot(abs(way), abs(surface.normal));
  return pick(
      lanes && pdf < kInfinity,
      EmitterSampleOf<F>{{direction, surface.mean_emission(world, -direction), pdf},
                         surface.position - surface.normal * copysign(margin, dot(way, surface.normal))},
      EmitterSampleOf<F>{});
}

/// A shape is met by a ray that is aimed at it, which is solved alone, in double precision.
template <typename F>
RW_STAGE EmitterSampleOf<F> sample_shape_emitters(const World& world, Like<int, F> emitters,
                                                  const Vec3<F>& from, const Vec2<F>& u, MaskOf<F> lanes) {
  MaskOf<F> is_met = false;
  SurfacePointOf<F> surface{};
  for_each_lane(lanes, [&](int lane) {
    const ShapeEmitter& emitter =
        *std::get_if<ShapeEmitter>(&world.emitters.emitters[lane_of(emitters, lane)]);
    const std::optional<Vec3f> direction = aim_at(emitter, lane_of(from, lane), lane_of(u, lane));
    if (!direction) return;
    if (const auto met =
            shape_surface(world, emitter.shape, kNone, {lane_of(from, lane), kInfinity, *direction})) {
      set_lane(surface, lane, *met);
      set_lane(is_met, lane, true);
    }
  });
  return any(is_met) ? light_from(world, emitters, filled(is_met, surface), from, is_met)
                     : EmitterSampleOf<F>{};
}

/// Chooses an emitter, and a point of it. The pdf is 0 where no light was found.
template <typename F>
RW_STAGE EmitterSampleOf<F> sample_emitters(const World& world, const Vec3<F>& from, F choice,
                                            const Vec2<F>& u, MaskOf<F> lanes) {
  const EmitterChoiceOf<F> chosen = world.emitters.choose_for(from, choice, lanes);
  lanes = lanes && chosen.chance > 0;
  const MaskOf<F> triangles = emitters_of_kind<TriangleEmitter>(world, chosen.emitter, lanes);
  const MaskOf<F> points = emitters_of_kind<PointEmitter>(world, chosen.emitter, lanes && !triangles);
  EmitterSampleOf<F> sample;
  if (any(triangles)) {
    const TriangleOf<F> triangle = of_emitters<TriangleEmitter>(
        world, chosen.emitter, triangles,
        [&](const TriangleEmitter& emitter) { return triangle_of(world, emitter); });
    sample = light_from(world, chosen.emitter, point_on(triangle, u), from, triangles);
  }
  if (any(points)) {
    const PointEmitterOf<F> point = of_emitters<PointEmitter>(
        world, chosen.emitter, points, [](const PointEmitter& emitter) { return emitter; });
    sample = pick(points, point.shine_on(from), sample);
  }
  if (const MaskOf<F> shapes = lanes && !triangles && !points; any(shapes))
    sample = pick(shapes, sample_shape_emitters(world, chosen.emitter, from, u, shapes), sample);
  sample.light.scale_chance(chosen.chance);
  return sample;
}

}  // namespace raywright
