#include "render/methods/classic/lighting.h"

#include <utility>

#include "base/parallel.h"
#include "kernel/lights/emission.h"
#include "math/sobol.h"
#include "render/sky_light.h"

namespace raywright {
namespace {

/// Each costs a shadow ray at every point, so past this many, neighbours are merged.
constexpr size_t kMostStandIns = 32;
constexpr size_t kStandInsOfRing = 8;

/// Sums over the light of some lamps. The vectors are weighted by luminance.
struct Glow {
  Color power;
  Vec3d place, direction;

  Vec3d center() const { return place / luminance(power); }
  Glow& operator+=(const Glow& other) {
    return *this = {power + other.power, place + other.place, direction + other.direction};
  }
};

Glow sum_of(std::span<const Glow> glows) {
  Glow sum;
  for (const Glow& glow : glows) sum += glow;
  return sum;
}

/// Points of a lamp's light; or, where there are many lamps, just their sum.
std::vector<Glow> glows_of(const World& world, const Lamp& lamp) {
  const bool many = world.lamps.lamps.size() > 64;
  const uint32_t samples = std::holds_alternative<TriangleLamp>(lamp) ? 32 : many ? 256 : 8192;
  std::vector<Glow> glows;
  for (uint32_t i = 0; i < samples; ++i) {
    const Sampler sampler(0, i, 0);
    const auto [ray, power] = emit(world, lamp, {sampler.pair(0), sampler.pair(1), sampler.pair(2)});
    const Color share = power / static_cast<float>(samples);
    const double weight = luminance(share);
    if (weight > 0)
      glows.push_back({share, to_double(ray.origin) * weight, to_double(ray.direction) * weight});
  }
  return many && !glows.empty() ? std::vector{sum_of(glows)} : glows;
}

/// A flat lamp's light goes forwards by two thirds on average.
bool shines_one_way(const Glow& glow) {
  return length(glow.direction) > 0.55 * luminance(glow.power);
}

/// Not so for a ring or a dome, whose middle is where the things that it lights are.
bool shines_from_its_middle(std::span<const Glow> glows) {
  const Glow all = sum_of(glows);
  double outwards = 0;
  for (const Glow& glow : glows) {
    const Vec3d offset = glow.center() - all.center();
    if (offset != Vec3d{}) outwards += dot(glow.direction, normalize(offset)) / luminance(all.power);
  }
  return outwards > (shines_one_way(all) ? -0.1 : 0.4);
}

/// That of a flat lamp lights only its own half of space.
PointLamp stand_in_for(const Glow& glow) {
  if (!shines_one_way(glow)) return {to_float(glow.center()), glow.power / (4 * kPi)};
  // Fading from the axis to the plane halves the power of an even hemisphere.
  return {to_float(glow.center()), glow.power / kPi, to_float(normalize(glow.direction)), 1, 0};
}

void merge_into(size_t count, std::span<Glow> glows, std::vector<Glow>& merged) {
  if (count == 1 || glows.size() == 1) return merged.push_back(sum_of(glows));
  Bounds3d box;
  for (const Glow& glow : glows) box.extend(glow.center());
  const size_t middle = glows.size() / 2;
  std::ranges::nth_element(glows, glows.begin() + static_cast<ptrdiff_t>(middle), {},
                           [axis = max_axis(box.size())](const Glow& glow) { return glow.center()[axis]; });
  merge_into(count / 2, glows.first(middle), merged);
  merge_into(count / 2, glows.subspan(middle), merged);
}

}  // namespace

ClassicLighting::ClassicLighting(const World& world, Color ambient, bool stand_ins) : world_(world) {
  for (const SunLight& sun : world.suns.lights)
    suns_.push_back({sun.axes.z, sun.irradiance, {}, true, false, suns_.size()});
  for (const Lamp& lamp : world.lamps.lamps) {
    if (const auto* point = std::get_if<PointLamp>(&lamp)) points_.push_back(*point);
  }
  own_points_ = points_.size();
  ambient_.fill(ambient);
  if (!stand_ins) return;

  add_stand_ins_for_lamps();
  EnvironmentLight walls = world.environment;
  for (const RoomPanel& panel : std::exchange(walls.room.panels, {})) {
    const auto [x, y] = panel.half_size;
    const float solid_angle = 4 * std::atan(x * y / std::sqrt(1 + x * x + y * y));
    // Only the key light casts a shadow: several hard ones would be clutter.
    suns_.push_back(
        {panel.axes.z, panel.radiance * solid_angle, {}, panel.chance > 0.5F, false, suns_.size()});
  }
  const Vec2f turn = on_circle(walls.panorama.rotation);
  sky_axes_ = {{turn.x, 0, -turn.y}, {0, 1, 0}, {turn.y, 0, turn.x}};
  for (int face = 0; face < 6; ++face) {
    Vec3f normal;
    normal[face / 2] = face % 2 == 0 ? -1 : 1;
    ambient_[face] += sky_light(walls, sky_axes_.to_world(normal));
  }
}

void ClassicLighting::add_stand_ins_for_lamps() {
  const std::span<const Lamp> lamps = world_.lamps.lamps;
  std::vector<std::vector<Glow>> each(lamps.size());
  parallel_for(lamps.size(), 16, [&](size_t i) {
    if (!std::holds_alternative<PointLamp>(lamps[i])) each[i] = glows_of(world_, lamps[i]);
  });
  const auto part_of_lamp = [&](size_t i) {
    const auto* triangle = i < lamps.size() ? std::get_if<TriangleLamp>(&lamps[i]) : nullptr;
    return triangle != nullptr ? triangle->part : kNone;
  };
  std::vector<Glow> shapes;
  std::vector<Glow> shape;
  for (size_t i = 0; i < lamps.size(); ++i) {
    shape.insert(shape.end(), each[i].begin(), each[i].end());
    if (shape.empty() || (part_of_lamp(i) != kNone && part_of_lamp(i + 1) == part_of_lamp(i))) continue;
    merge_into(shines_from_its_middle(shape) ? 1 : kStandInsOfRing, shape, shapes);
    shape.clear();
  }
  std::vector<Glow> merged;
  if (!shapes.empty()) merge_into(kMostStandIns, shapes, merged);
  for (const Glow& glow : merged) points_.push_back(stand_in_for(glow));
}

Color ClassicLighting::ambient_towards(Vec3f normal) const {
  normal = sky_axes_.to_local(normal);
  const auto along = [&](int axis) {
    return ambient_[2 * axis + static_cast<int>(normal[axis] > 0)] * square(normal[axis]);
  };
  return along(0) + along(1) + along(2);
}

Color ClassicLighting::ambient_shade(const Vertex& vertex, const ClassicTerms& terms) const {
  Color shade = terms.diffuse * ambient_towards(vertex.frame.z);
  if (terms.glow_through != Color{}) shade += terms.glow_through * ambient_towards(-vertex.frame.z);
  if (vertex.values().emission != Color{})
    shade += vertex.surface.emission(world_, vertex.surface.normal * vertex.side);
  return shade;
}

Color ClassicLighting::shade_alone(const Vertex& vertex) const {
  constexpr float kMatteShare = 0.45F;
  ClassicTerms terms(vertex);
  const Color traced = terms.mirror + terms.clear;
  terms.diffuse += traced * kMatteShare;
  Color shade = ambient_shade(vertex, terms);
  if (traced != Color{})
    shade += traced * ambient_towards(vertex.frame.to_world(mirrored(vertex.out))) * (1 - kMatteShare);
  for_each_light(vertex.surface.position, [&](const Light& light) {
    shade += light.irradiance * terms.reflected(vertex.out, vertex.frame.to_local(light.direction));
  });
  return shade;
}

}  // namespace raywright
