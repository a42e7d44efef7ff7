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

/// Sums over the light of some lamps. The vectors are weighted by luminance.
struct Glow {
  Color power;
  Vec3d place, direction;

  Vec3d center() const { return place / luminance(power); }
  Glow& operator+=(const Glow& other) {
    return *this = {power + other.power, place + other.place, direction + other.direction};
  }
};

Glow glow_of(const World& world, const Lamp& lamp) {
  const uint32_t samples = std::holds_alternative<TriangleLamp>(lamp) ? 32
                           : world.lamps.lamps.size() > 64            ? 256
                                                                      : 8192;
  Glow glow;
  for (uint32_t i = 0; i < samples; ++i) {
    const Sampler sampler(0, i, 0);
    const auto [ray, power] = emit(world, lamp, {sampler.pair(0), sampler.pair(1), sampler.pair(2)});
    const Color share = power / static_cast<float>(samples);
    glow += {share, to_double(ray.origin) * luminance(share), to_double(ray.direction) * luminance(share)};
  }
  return glow;
}

/// A flat lamp's light goes forwards by two thirds on average. Its stand-in lights only that half of space.
PointLamp stand_in_for(const Glow& glow) {
  const bool one_way = length(glow.direction) > 0.55 * luminance(glow.power);
  if (!one_way) return {to_float(glow.center()), glow.power / (4 * kPi)};
  // Fading from the axis to the plane halves the power of an even hemisphere.
  return {to_float(glow.center()), glow.power / kPi, to_float(normalize(glow.direction)), 1, 0};
}

void merge_into(size_t count, std::span<Glow> glows, std::vector<PointLamp>& points) {
  if (count == 1 || glows.size() == 1) {
    Glow sum;
    for (const Glow& glow : glows) sum += glow;
    points.push_back(stand_in_for(sum));
    return;
  }
  Bounds3d box;
  for (const Glow& glow : glows) box.extend(glow.center());
  const size_t middle = glows.size() / 2;
  std::ranges::nth_element(glows, glows.begin() + static_cast<ptrdiff_t>(middle), {},
                           [axis = max_axis(box.size())](const Glow& glow) { return glow.center()[axis]; });
  merge_into(count / 2, glows.first(middle), points);
  merge_into(count / 2, glows.subspan(middle), points);
}

}  // namespace

ClassicLighting::ClassicLighting(const World& world, Color ambient, bool stand_ins) : world_(world) {
  for (const SunLight& sun : world.suns.lights)
    suns_.push_back({sun.axes.z, sun.irradiance, {}, true, false});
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
    suns_.push_back({panel.axes.z, panel.radiance * solid_angle, {}, panel.chance > 0.5F, false});
  }
  for (int face = 0; face < 6; ++face) {
    Vec3f normal;
    normal[face / 2] = face % 2 == 0 ? -1 : 1;
    ambient_[face] += sky_light(walls, normal);
  }
}

void ClassicLighting::add_stand_ins_for_lamps() {
  const std::span<const Lamp> lamps = world_.lamps.lamps;
  std::vector<Glow> each(lamps.size());
  parallel_for(lamps.size(), 64, [&](size_t i) {
    if (!std::holds_alternative<PointLamp>(lamps[i])) each[i] = glow_of(world_, lamps[i]);
  });
  std::vector<Glow> glows;
  uint32_t last_part = kNone;
  for (size_t i = 0; i < lamps.size(); ++i) {
    if (!(luminance(each[i].power) > 0)) continue;
    const auto* triangle = std::get_if<TriangleLamp>(&lamps[i]);
    if (triangle == nullptr || triangle->part != last_part) glows.emplace_back();
    last_part = triangle != nullptr ? triangle->part : kNone;
    glows.back() += each[i];
  }
  if (!glows.empty()) merge_into(kMostStandIns, glows, points_);
}

Color ClassicLighting::ambient_towards(Vec3f normal) const {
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
