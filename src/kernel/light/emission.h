// Rays that leave an emitter.
#pragma once

#include "kernel/light/emitter_sampling.h"

namespace raywright {

struct Emission {
  /// Its direction has unit length.
  Ray ray{};
  /// An estimate of the emitter's whole power. It may be 0.
  Color power{};
};

/// Uniform numbers for where the light starts, where it goes, and which of several choices is made.
struct EmissionNumbers {
  Vec2f place, direction, choice;
  /// For a point or a round sphere: the direction to take, as if it had been drawn.
  std::optional<Vec3f> aimed{};
};

/// Of the parallelogram that has this for the cross product of its sides. Its square may not fit a float.
RW_KERNEL float spanned_area(Vec3f product) {
  return static_cast<float>(length(to_double(product)));
}

/// A line from outside an emitter's bound, drawn evenly from all that meet it, and the bound's surface area.
RW_KERNEL std::pair<Ray, float> line_through(const ShapeEmitter& emitter, EmissionNumbers& u) {
  if (emitter.radius > 0) {
    const Frame<float> axes = Frame<float>::around(u.aimed.value_or(sample_cap(u.direction, 2)));
    const Vec2f across = sample_disk(u.place);
    return {{emitter.corner + axes.to_world({across.x, across.y, -2}) * emitter.radius, kInfinity, axes.z},
            4 * kPi * square(emitter.radius)};
  }
  const auto& edges = emitter.edges;
  const std::array<Vec3f, 3> faces{cross(edges[1], edges[2]), cross(edges[2], edges[0]),
                                   cross(edges[0], edges[1])};
  const Vec3f areas{spanned_area(faces[0]), spanned_area(faces[1]), spanned_area(faces[2])};
  const float half_area = areas.x + areas.y + areas.z;
  const int i = choose(areas.x / half_area, u.choice.x)             ? 0
                : choose(areas.y / (areas.y + areas.z), u.choice.x) ? 1
                                                                    : 2;
  const bool far_side = choose(0.5F, u.choice.x);
  const Vec3f normal = faces[i] / areas[i];
  const Vec3f inwards = (dot(normal, edges[i]) > 0) != far_side ? normal : -normal;
  const Vec3f place = emitter.corner + edges[i] * (far_side ? 1.0F : 0.0F) + edges[(i + 1) % 3] * u.place.x +
                      edges[(i + 2) % 3] * u.place.y;
  const Vec3f direction = Frame<float>::around(inwards).to_world(sample_cosine_hemisphere(u.direction));
  return {{place - direction * std::sqrt(half_area), kInfinity, direction}, 2 * half_area};
}

/// Random lines cross a surface evenly by area and by the cosine of their angle to it, whatever its shape.
RW_KERNEL Emission emit_from_shape(const World& world, EmitterRef which, EmissionNumbers u) {
  const ShapeEmitter emitter = which.shape(world, 0);
  const uint32_t instance = which.instance(world, 0);
  const auto [line, area] = line_through(emitter, u);
  const PlacedShape& shape = world.geometry.shapes[emitter.shape];
  std::array<Crossing, 64> room;
  CrossingList list(room, 0, kInfinityOf<double>);
  Line outside{to_double(line.origin), to_double(line.direction)};
  if (instance != kNone) outside = outside.through(world.geometry.instances[instance].to_object);
  find_crossings(world.geometry, shape.primitive, outside.through(shape.to_object), list);
  const auto count = static_cast<float>(list.found().size());
  if (count == 0) return {};
  // A sphere's light goes the way of the line, so that aiming the line aims the light.
  const bool inwards = world.materials[shape.material].two_sided_emission && u.choice.y < 0.5F;
  const auto chosen = static_cast<size_t>(emitter.radius == 0 ? u.choice.x * count : inwards ? 0 : count - 1);
  const auto before = static_cast<float>(chosen == 0 ? 0 : (room[chosen - 1].t + room[chosen].t) / 2);
  const auto surface = shape_surface(world, emitter.shape, instance,
                                     {line.origin + line.direction * before, kInfinity, line.direction});
  if (!surface) return {};
  const bool both = surface->material->two_sided_emission;
  const float side = both && u.choice.y < 0.5F ? -1 : 1;
  const Vec3f direction = line.direction * std::copysign(1.0F, side * dot(line.direction, surface->normal));
  return {{surface->just_off(side), kInfinity, direction},
          surface->mean_emission(world, direction) * (count * kPi * area * (both ? 1 : 0.5F))};
}

RW_KERNEL Emission emit_from_triangle(const World& world, EmitterRef which, const EmissionNumbers& u) {
  const SurfacePoint surface = point_on(world, which, u.place, true);
  const bool both = surface.material->two_sided_emission;
  const float side = both && u.choice.y < 0.5F ? -1 : 1;
  const Vec3f direction =
      Frame<float>::around(surface.normal * side).to_world(sample_cosine_hemisphere(u.direction));
  return {{surface.just_off(side), kInfinity, direction},
          surface.mean_emission(world, direction) *
              (kPi * which.area(world, surface.normal, true) * (both ? 2.0F : 1.0F))};
}

RW_KERNEL Emission emit_from_point(const PointEmitter& emitter, const EmissionNumbers& u) {
  const Vec3f direction = u.aimed.value_or(
      Frame<float>::around(emitter.axis).to_world(sample_cap(u.direction, emitter.cap_depth())));
  // A light that was put on a wall must not be blocked by it.
  const float clearance = rounding_error<float>(64) * max_component(abs(emitter.position));
  return {{emitter.position + direction * clearance, kInfinity, direction},
          emitter.intensity_towards(direction) * (2 * kPi * emitter.cap_depth())};
}

/// From the world's emitter of that number.
RW_KERNEL Emission emit(const World& world, uint32_t number, EmissionNumbers u) {
  const Emitter& emitter = world.emitters.emitters[number];
  if (const auto* point = std::get_if<PointEmitter>(&emitter)) return emit_from_point(*point, u);
  EmitterRef which{number, kNone};
  float chance = 1;
  if (const auto* instance = std::get_if<InstanceEmitter>(&emitter)) {
    double choice = u.choice.x;
    const EmitterChoiceOf<float> inner = world.instanced_emitters.choose_by_intensity(instance->root, choice);
    if (inner.chance == 0) return {};
    u.choice.x = static_cast<float>(choice);
    which = {static_cast<uint32_t>(inner.emitter), number};
    chance = inner.chance;
  }
  const Emission emission = which.is<TriangleEmitter>(world, true) ? emit_from_triangle(world, which, u)
                                                                   : emit_from_shape(world, which, u);
  return {emission.ray, emission.power / chance};
}

}  // namespace raywright
