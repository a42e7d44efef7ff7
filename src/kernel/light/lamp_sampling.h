// Sampling the lamps from a point, and the pdf of doing so.
#pragma once

#include "kernel/light/shape_lamp.h"
#include "kernel/shapes/shape_surface.h"
#include "kernel/shapes/triangle.h"

namespace raywright {

/// In which of those lanes the lamp is of this kind.
template <typename Kind, typename Index>
RW_KERNEL MaskOf<Index> lamps_of_kind(const World& world, Index lamps, MaskOf<Index> lanes) {
  if (!any(lanes)) return false;
  return lanes && look_up(filled(lanes, lamps),
                          [&](int lamp) { return std::holds_alternative<Kind>(world.lamps.lamps[lamp]); });
}

/// `value_of(lamp)`, for lanes whose lamps are all of this kind.
template <typename Kind, typename Index, typename ValueOf>
RW_KERNEL auto of_lamps(const World& world, Index lamps, MaskOf<Index> lanes, const ValueOf& value_of) {
  return look_up(filled(lanes, lamps),
                 [&](int lamp) { return value_of(*std::get_if<Kind>(&world.lamps.lamps[lamp])); });
}

RW_KERNEL TriangleOf<float> triangle_of(const World& world, const TriangleLamp& lamp) {
  return triangle_of(world, world.parts[lamp.part], lamp.triangle, lamp.corners, lamp.normal);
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

/// By solid angle from `from`, for a point of a glowing triangle or shape, once its lamp has been chosen.
template <typename F>
RW_KERNEL F lamp_pdf(const World& world, Like<int, F> lamps, const SurfacePointOf<F>& surface,
                     const Vec3<F>& from, MaskOf<F> lanes) {
  const F distance = length(surface.position - from);
  const Vec3<F> direction = (surface.position - from) / distance;
  const MaskOf<F> on_triangle = lamps_of_kind<TriangleLamp>(world, lamps, lanes);
  const F pdf = per_lane(lanes && !on_triangle, [&](int lane) {
    return shape_lamp_pdf(*std::get_if<ShapeLamp>(&world.lamps.lamps[lane_of(lamps, lane)]),
                          lane_of(from, lane), lane_of(direction, lane));
  });
  if (!any(on_triangle)) return pdf;
  const F area =
      of_lamps<TriangleLamp>(world, lamps, on_triangle, [](const TriangleLamp& lamp) { return lamp.area; });
  return pick(on_triangle, square(distance) / (area * abs(dot(surface.normal, direction))), pdf);
}

/// That sample_lamps gives this point of a lamp.
template <typename F>
RW_STAGE F lamps_pdf(const World& world, const SurfacePointOf<F>& surface, const Vec3<F>& from,
                     MaskOf<F> lanes) {
  const Like<int, F> lamps = filled(lanes, convert<int>(surface.lamp));
  const F chance = world.lamps.chance_of(lamps, from, lanes);
  return pick(chance > 0, chance * lamp_pdf(world, lamps, surface, from, lanes), F(0));
}

/// The light that a point of a lamp sends to `from`.
template <typename F>
RW_STAGE LampSampleOf<F> light_from(const World& world, Like<int, F> lamps, const SurfacePointOf<F>& surface,
                                    const Vec3<F>& from, MaskOf<F> lanes) {
  const Vec3<F> way = surface.position - from, direction = way / length(way);
  const F pdf = lamp_pdf(world, lamps, surface, from, lanes);
  // The shadow ray must end clear of the surface, and rounding its direction moves its far end.
  const F margin = surface.clearance + rounding_error<float>(16) * dot(abs(way), abs(surface.normal));
  return pick(lanes && pdf < kInfinity,
              LampSampleOf<F>{{direction, surface.emission(world, -direction), pdf},
                              surface.position - surface.normal * copysign(margin, dot(way, surface.normal))},
              LampSampleOf<F>{});
}

/// A shape is met by a ray that is aimed at it, which is solved alone, in double precision.
template <typename F>
RW_STAGE LampSampleOf<F> sample_shape_lamps(const World& world, Like<int, F> lamps, const Vec3<F>& from,
                                            const Vec2<F>& u, MaskOf<F> lanes) {
  MaskOf<F> is_met = false;
  SurfacePointOf<F> surface{};
  for_each_lane(lanes, [&](int lane) {
    const ShapeLamp& lamp = *std::get_if<ShapeLamp>(&world.lamps.lamps[lane_of(lamps, lane)]);
    const std::optional<Vec3f> direction = aim_at(lamp, lane_of(from, lane), lane_of(u, lane));
    if (!direction) return;
    if (const auto met =
            shape_surface(world, lamp.shape, kNone, {lane_of(from, lane), kInfinity, *direction})) {
      set_lane(surface, lane, *met);
      set_lane(is_met, lane, true);
    }
  });
  return any(is_met) ? light_from(world, lamps, filled(is_met, surface), from, is_met) : LampSampleOf<F>{};
}

/// Chooses a lamp, and a point of it. The pdf is 0 where no light was found.
template <typename F>
RW_STAGE LampSampleOf<F> sample_lamps(const World& world, const Vec3<F>& from, F choice, const Vec2<F>& u,
                                      MaskOf<F> lanes) {
  const LampChoiceOf<F> chosen = world.lamps.choose_for(from, choice, lanes);
  lanes = lanes && chosen.chance > 0;
  const MaskOf<F> triangles = lamps_of_kind<TriangleLamp>(world, chosen.lamp, lanes);
  const MaskOf<F> points = lamps_of_kind<PointLamp>(world, chosen.lamp, lanes && !triangles);
  LampSampleOf<F> sample;
  if (any(triangles)) {
    const TriangleOf<F> triangle = of_lamps<TriangleLamp>(
        world, chosen.lamp, triangles, [&](const TriangleLamp& lamp) { return triangle_of(world, lamp); });
    sample = light_from(world, chosen.lamp, point_on(triangle, u), from, triangles);
  }
  if (any(points)) {
    const PointLampOf<F> point =
        of_lamps<PointLamp>(world, chosen.lamp, points, [](const PointLamp& lamp) { return lamp; });
    sample = pick(points, point.shine_on(from), sample);
  }
  if (const MaskOf<F> shapes = lanes && !triangles && !points; any(shapes))
    sample = pick(shapes, sample_shape_lamps(world, chosen.lamp, from, u, shapes), sample);
  sample.light.scale_chance(chosen.chance);
  return sample;
}

}  // namespace raywright
