#include "render/integrators/classic/lighting.h"

#include <utility>

#include "base/parallel.h"
#include "kernel/light/emission.h"
#include "math/sobol.h"
#include "render/sky_light.h"

namespace raywright {
namespace {

/// Each costs a shadow ray at every point, so past this many, neighbours are merged.
constexpr size_t kMostStandIns = 32;
constexpr size_t kStandInsOfRing = 8;

/// Sums over the light of some emitters. The vectors are weighted by luminance.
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

/// Points of an emitter's light; or, where there are many emitters, just their sum.
std::vector<Glow> glows_of(const World& world, uint32_t number) {
  const Emitter& emitter = world.emitters.emitters[number];
  const bool many = world.emitters.emitters.size() > 64;
  const uint32_t samples = std::holds_alternative<TriangleEmitter>(emitter) ? 32 : many ? 256 : 8192;
  std::vector<Glow> glows;
  for (uint32_t i = 0; i < samples; ++i) {
    const Sampler sampler(0, i, 0);
    const auto [ray, power] = emit(world, number, {sampler.pair(0), sampler.pair(1), sampler.pair(2)});
    const Color share = power / static_cast<float>(samples);
    const double weight = luminance(share);
    if (weight > 0)
      glows.push_back({share, to_double(ray.origin) * weight, to_double(ray.direction) * weight});
  }
  return many && !glows.empty() ? std::vector{sum_of(glows)} : glows;
}

/// A flat emitter's light goes forwards by two thirds on average.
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

/// That of a flat emitter lights only its own half of space.
PointEmitter stand_in_for(const Glow& glow) {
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

void add_stand_ins_for_emitters(const World& world, std::vector<PointEmitter>& points) {
  const std::span<const Emitter> emitters = world.emitters.emitters;
  std::vector<std::vector<Glow>> each(emitters.size());
  parallel_for(emitters.size(), 16, [&](size_t i) {
    if (!std::holds_alternative<PointEmitter>(emitters[i]))
      each[i] = glows_of(world, static_cast<uint32_t>(i));
  });
  const auto part_of_emitter = [&](size_t i) {
    const auto* triangle = i < emitters.size() ? std::get_if<TriangleEmitter>(&emitters[i]) : nullptr;
    return triangle != nullptr ? triangle->part : kNone;
  };
  std::vector<Glow> shapes;
  std::vector<Glow> shape;
  for (size_t i = 0; i < emitters.size(); ++i) {
    shape.insert(shape.end(), each[i].begin(), each[i].end());
    if (shape.empty() || (part_of_emitter(i) != kNone && part_of_emitter(i + 1) == part_of_emitter(i)))
      continue;
    merge_into(shines_from_its_middle(shape) ? 1 : kStandInsOfRing, shape, shapes);
    shape.clear();
  }
  std::vector<Glow> merged;
  if (!shapes.empty()) merge_into(kMostStandIns, shapes, merged);
  for (const Glow& glow : merged) points.push_back(stand_in_for(glow));
}

void add_stand_ins_for_sky(const World& world, std::vector<ClassicLights::Light>& suns,
                           ClassicLights& lights) {
  EnvironmentLight walls = world.environment;
  for (const RoomPanel& panel : std::exchange(walls.room.panels, {})) {
    const auto [x, y] = panel.half_size;
    const float solid_angle = 4 * std::atan(x * y / std::sqrt(1 + x * x + y * y));
    // Only the key light casts a shadow: several hard ones would be clutter.
    suns.push_back({panel.axes.z, panel.radiance * solid_angle, {}, panel.chance > 0.5F, false, suns.size()});
  }
  lights.sky_axes = walls.environment_map.axes;
  for (int face = 0; face < 6; ++face) {
    Vec3f normal;
    normal[face / 2] = face % 2 == 0 ? -1 : 1;
    lights.ambient[face] += sky_light(walls, lights.sky_axes.to_world(normal));
  }
}

}  // namespace

ClassicLights classic_lights(const World& world, Color ambient, bool stand_ins, Storage& storage) {
  std::vector<ClassicLights::Light> suns;
  for (const SunLight& sun : world.suns.lights)
    suns.push_back({sun.axes.z, sun.irradiance, {}, true, false, suns.size()});
  std::vector<PointEmitter> points;
  for (const Emitter& emitter : world.emitters.emitters) {
    if (const auto* point = std::get_if<PointEmitter>(&emitter)) points.push_back(*point);
  }
  ClassicLights lights{.own_points = points.size()};
  lights.ambient.fill(ambient);
  if (stand_ins) {
    add_stand_ins_for_emitters(world, points);
    add_stand_ins_for_sky(world, suns, lights);
  }
  lights.suns = storage.keep(std::move(suns));
  lights.points = storage.keep(std::move(points));
  return lights;
}

}  // namespace raywright
