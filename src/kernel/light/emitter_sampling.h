// Sampling the emitters from a point, and the pdf of doing so.
#pragma once

#include "kernel/light/emitter_lookup.h"
#include "kernel/shapes/shape_surface.h"

namespace raywright {

/// The node of the light BVH from which an emitter is chosen, and its own chance.
template <typename F>
struct ClusterChoiceOf {
  Like<uint32_t, F> node = 0;
  F chance = 1;
};

/// Which of the world's emitters the surface is on, or in.
template <typename F>
RW_KERNEL Like<int, F> outer_emitter(const SurfacePointOf<F>& surface) {
  return convert<int>(pick(surface.instance_emitter != kNone, surface.instance_emitter, surface.emitter));
}

/// Evenly over a glowing triangle.
template <typename F>
RW_KERNEL SurfacePointOf<F> point_on(const World& world, const EmitterRefOf<F>& emitter, Vec2<F> u,
                                     MaskOf<F> lanes) {
  const TriangleOf<F> triangle = emitter.triangle(world, lanes);
  const Vec3<F> weights = sample_triangle(u);
  const auto first = to_double(triangle.corners[0]);
  const auto from_first = (to_double(triangle.corners[1]) - first) * convert<double>(weights.y) +
                          (to_double(triangle.corners[2]) - first) * convert<double>(weights.z);
  SurfacePointOf<F> surface;
  surface.time = emitter.time;
  surface.normal = surface.shading_normal = triangle.normal;
  surface.clearance = triangle_clearance(from_first, surface.normal);
  surface.set_position(first + from_first);
  read_attributes(triangle, weights, surface);
  const MaskOf<F> instanced = lanes && emitter.is_instanced();
  if (!any(instanced)) return surface;
  SurfacePointOf<F> placed = surface;
  placed.carry_out_of(per_lane(instanced, [&](int lane) { return emitter.to_object(world, lane); }));
  placed.set_position(
      per_lane(instanced, [&](int lane) { return emitter.to_world(world, lane); }).point(first + from_first));
  placed.instance_emitter = emitter.instance_emitter;
  return pick(instanced, placed, surface);
}

/// By solid angle from `from`, for a point of a glowing triangle or shape, once its emitter has been chosen.
template <typename F>
RW_KERNEL F emitter_pdf(const World& world, const SurfacePointOf<F>& surface, const Vec3<F>& from,
                        MaskOf<F> lanes) {
  const EmitterRefOf<F> emitter{surface.emitter, surface.instance_emitter, surface.time};
  const F distance = length(surface.position - from);
  const Vec3<F> direction = (surface.position - from) / distance;
  const MaskOf<F> on_triangle = emitter.template is<TriangleEmitter>(world, lanes);
  F pdf = 0;
  if (const MaskOf<F> on_shape = lanes && !on_triangle; !kPlainOnly && any(on_shape)) {
    const BallOf<F> ball = emitter.ball(world, on_shape);
    pdf = pick(
        ball.radius > 0, ball.pdf(from), per_lane(on_shape && ball.radius == 0, [&](int lane) {
          return VisibleFaces(emitter.shape(world, lane), lane_of(from, lane)).pdf(lane_of(direction, lane));
        }));
  }
  if (!any(on_triangle)) return pdf;
  const F area = emitter.area(world, surface.normal, on_triangle);
  return pick(on_triangle, square(distance) / (area * abs(dot(surface.normal, direction))), pdf);
}

/// That sample_emitters gives this point of an emitter.
template <typename F>
RW_STAGE F emitters_pdf(const World& world, const SurfacePointOf<F>& surface, const Vec3<F>& from,
                        const ClusterChoiceOf<F>& cluster, MaskOf<F> lanes) {
  const EmitterRefOf<F> emitter{surface.emitter, surface.instance_emitter, surface.time};
  F chance = cluster.chance *
             world.emitters.chance_of(cluster.node, filled(lanes, outer_emitter(surface)), from, lanes);
  if (const MaskOf<F> instanced = lanes && emitter.is_instanced(); any(instanced)) {
    chance *= world.instanced_emitters.chance_of(emitter.root(world, instanced),
                                                 filled(instanced, convert<int>(emitter.emitter)),
                                                 emitter.within(world, from, instanced), instanced);
  }
  return pick(chance > 0, chance * emitter_pdf(world, surface, from, lanes), F(0));
}

/// The light that a point of an emitter sends to `from`.
template <typename F>
RW_STAGE EmitterSampleOf<F> light_from(const World& world, const SurfacePointOf<F>& surface,
                                       const Vec3<F>& from, MaskOf<F> lanes) {
  const Vec3<F> way = surface.position - from, direction = way / length(way);
  const F pdf = emitter_pdf(world, surface, from, lanes);
  // The shadow ray must end clear of the surface, and rounding its direction moves its far end. In an
  // instance it is rounded again, along other axes.
  const F rounded = pick(surface.instance_emitter != kNone, length(way), dot(abs(way), abs(surface.normal)));
  const F margin = surface.clearance + rounding_error<float>(16) * rounded;
  LightSampleOf<F> light{direction, surface.mean_emission(world, -direction), pdf};
  if (const MaskOf<F> unseen =
          surface.of_material([](const WorldMaterial& own) { return own.shines_unseen; });
      any(unseen))
    light = pick(unseen && pdf > 0, LightSampleOf<F>{direction, light.radiance / pdf, kInfinity}, light);
  return pick(lanes && pdf < kInfinity,
              EmitterSampleOf<F>{
                  light, surface.position - surface.normal * copysign(margin, dot(way, surface.normal))},
              EmitterSampleOf<F>{});
}

/// Where the ray first meets a glowing ball that is the same all over. `from` is outside.
template <typename F>
RW_KERNEL SurfacePointOf<F> point_on(const BallOf<F>& ball, const Vec3<F>& from, const Vec3<F>& direction) {
  const Vec3<F> offset = from - ball.center;
  const Vec3<F> nearest = offset - direction * dot(offset, direction);
  SurfacePointOf<F> surface;
  surface.normal = surface.shading_normal =
      normalize(nearest - direction * safe_sqrt(square(ball.radius) - dot(nearest, nearest)));
  surface.position = ball.center + surface.normal * ball.radius;
  surface.clearance = rounding_error<float>(8) * (max_component(abs(ball.center)) + ball.radius);
  return surface;
}

/// A shape is met by a ray that is aimed at it. Unless that is a plain ball, it is solved alone, in double
/// precision.
template <typename F>
RW_STAGE EmitterSampleOf<F> sample_shape_emitters(const World& world, const EmitterRefOf<F>& emitters,
                                                  const Vec3<F>& from, const Vec2<F>& u, MaskOf<F> lanes) {
  const BallOf<F> ball = emitters.ball(world, lanes);
  lanes = lanes && (ball.radius == 0 || ball.pdf(from) > 0);
  if (!any(lanes)) return {};
  const Vec3<F> at_ball = ball.aim(from, u);
  SurfacePointOf<F> surface = point_on(ball, from, at_ball);
  surface.material = emitters.template of<ShapeEmitter>(world, lanes, [&](const ShapeEmitter& own) {
    return &world.materials[world.geometry.shapes[own.shape].material];
  });
  surface.emitter = emitters.emitter;
  surface.instance_emitter = emitters.instance_emitter;
  surface.time = emitters.time;
  MaskOf<F> is_met = lanes && ball.radius > 0 && !surface.of_material([](const WorldMaterial& own) {
    return own.is(MaterialTrait::kTextured);
  });
  for_each_lane(lanes && !is_met, [&](int lane) {
    const ShapeEmitter emitter = emitters.shape(world, lane);
    const std::optional<Vec3f> direction = emitter.radius > 0
                                               ? lane_of(at_ball, lane)
                                               : aim_at_box(emitter, lane_of(from, lane), lane_of(u, lane));
    if (!direction) return;
    if (const auto met =
            shape_surface(world, emitter.shape, emitters.instance(world, lane),
                          {lane_of(from, lane), kInfinity, *direction, lane_of(emitters.time, lane)})) {
      set_lane(surface, lane, *met);
      set_lane(is_met, lane, true);
    }
  });
  return any(is_met) ? light_from(world, filled(is_met, surface), from, is_met) : EmitterSampleOf<F>{};
}

/// Chooses an emitter, and a point of it. The pdf is 0 where no light was found.
template <typename F>
RW_STAGE EmitterSampleOf<F> sample_emitters(const World& world, const Vec3<F>& from, F time,
                                            const ClusterChoiceOf<F>& cluster, Vec2<F> u, MaskOf<F> lanes) {
  // One number serves the choice and the place, so that the two are stratified together.
  Like<double, F> number = convert<double>(u.x);
  const EmitterChoiceOf<F> outer = world.emitters.choose_for(cluster.node, from, number, lanes);
  EmitterRefOf<F> chosen{convert<uint32_t>(outer.emitter), kNone, time};
  F chance = cluster.chance * outer.chance;
  if (const MaskOf<F> instances = chosen.template is<InstanceEmitter>(
          world, lanes && chance > 0 && MaskOf<F>(!world.instanced_emitters.emitters.empty()));
      any(instances)) {
    chosen.instance_emitter = pick(instances, chosen.emitter, chosen.instance_emitter);
    const EmitterChoiceOf<F> inner = world.instanced_emitters.choose_for(
        chosen.root(world, instances), chosen.within(world, from, instances), number, instances);
    chosen.emitter = pick(instances, convert<uint32_t>(inner.emitter), chosen.emitter);
    chance *= inner.chance;
  }
  lanes = lanes && chance > 0;
  // An unlikely choice leaves few bits, so the gaps between them are filled.
  u.x = convert<float>(number) + third_number(u) * pick(lanes, min(0x1p-24F / chance, F(1)), F(0));
  u.x = min(u.x - floor(u.x), F(kBelowOne));
  const MaskOf<F> triangles = chosen.template is<TriangleEmitter>(world, lanes);
  const MaskOf<F> points = chosen.template is<PointEmitter>(world, lanes && !triangles);
  EmitterSampleOf<F> sample;
  if (any(triangles)) sample = light_from(world, point_on(world, chosen, u, triangles), from, triangles);
  if (any(points)) {
    const PointEmitterOf<F> point =
        chosen.template of<PointEmitter>(world, points, [](const PointEmitter& emitter) { return emitter; });
    sample = pick(points, point.shine_on(from), sample);
  }
  if (const MaskOf<F> shapes = lanes && !triangles && !points; !kPlainOnly && any(shapes))
    sample = pick(shapes, sample_shape_emitters(world, chosen, from, u, shapes), sample);
  sample.light.scale_chance(chance);
  sample.emitter = outer.emitter;
  return sample;
}

}  // namespace raywright
