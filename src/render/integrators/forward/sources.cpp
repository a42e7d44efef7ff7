#include "render/integrators/forward/sources.h"

#include "render/sky_light.h"

namespace raywright {

LightSources::LightSources(const World& world, const ViewProbe& probe_view, bool aims)
    : world_(world), center_(probe_view.seen.center) {
  for (const ViewProbe::Ball& ball : {probe_view.seen, probe_view.specular}) {
    if (aims && ball.radius > 0) targets_.push_back(ball);
  }
  const Bounds3f& box = world.bounds;
  far_radius_ = box.empty() ? 1 : 1.01F * length(max(abs(box.lower - center_), abs(box.upper - center_)));
  // From farther off, floats could not aim a ray at what is in view. So what lies out there casts no shadow.
  if (probe_view.seen.radius > 0) far_radius_ = std::min(far_radius_, probe_view.seen.radius * 0x1p14F);
  near_radius_ = std::clamp(probe_view.seen.radius, far_radius_ * 0x1p-16F, far_radius_);

  std::vector<float> powers;
  for (size_t i = 0; i < world.emitters.emitters.size(); ++i) {
    const EmitterCluster& cluster = world.emitters.nodes[world.emitters.leaves[i]].cluster;
    float solid_angle = cluster.spread.x == -1 ? 4 * kPi : kPi;
    if (const auto* point = std::get_if<PointEmitter>(&world.emitters.emitters[i])) {
      const float distance = length(point->position - center_) + near_radius_;
      solid_angle = 2 * kPi * point->cap_depth() * square(distance) / point->divisor_at(distance);
    }
    powers.push_back(cluster.intensity * solid_angle);
  }
  const float area = kPi * square(near_radius_);
  for (const SunLight& sun : world.suns.lights) powers.push_back(luminance(sun.irradiance) * area);
  powers.push_back(
      2 * kPi * area *
      luminance(sky_light(world.environment, {0, 1, 0}) + sky_light(world.environment, {0, -1, 0})));
  table_.resize(powers.size() + 1);
  fill_table(powers, table_);
}

LightSources::Start LightSources::start(const Sampler& sampler) const {
  float pick = sampler.number(0);
  const uint32_t index = sample_table(table_, pick);
  const EmissionNumbers u{sampler.pair(1), sampler.pair(2), sampler.pair(3)};
  const std::span<const Emitter> emitters = world_.emitters.emitters;
  Start start;
  if (index < emitters.size()) {
    start = {from_emitter(index, u, pick), std::get_if<PointEmitter>(&emitters[index])};
  } else if (index < emitters.size() + world_.suns.lights.size()) {
    const SunLight& sun = world_.suns.lights[index - emitters.size()];
    start = {from_afar(sun.axes.to_world(sample_cap(u.direction, sun.depth)), u.place)};
    start.power *= sun.irradiance * (2 / (2 - sun.depth));
  } else {
    start = {from_environment(u), nullptr, !world_.environment.is_soft()};
  }
  start.power *= 1 / chance_of(table_, index);
  return start;
}

/// The emitter's own spread of directions and the cone around each target get equal shares of the paths.
Emission LightSources::from_emitter(uint32_t number, EmissionNumbers u, float pick) const {
  struct Cap {
    Vec3f axis;
    float depth;
  };
  const Emitter& emitter = world_.emitters.emitters[number];
  const auto* point = std::get_if<PointEmitter>(&emitter);
  const auto* shape = std::get_if<ShapeEmitter>(&emitter);
  if (point == nullptr && (shape == nullptr || shape->radius == 0)) return emit(world_, number, u);
  const Vec3f from = point != nullptr ? point->position : shape->corner;
  std::array<Cap, 3> caps{point != nullptr ? Cap{point->axis, point->cap_depth()} : Cap{{0, 1, 0}, 2}};
  size_t count = 1;
  for (const auto& [center, radius] : targets_) {
    const float depth =
        BallOf<float>{center, radius + (shape != nullptr ? shape->radius : 0)}.cap_depth(from);
    if (depth > 0 && depth < caps[0].depth) caps[count++] = {normalize(center - from), depth};
  }
  const auto chosen = static_cast<size_t>(pick * static_cast<float>(count));
  const Vec3f direction =
      Frame<float>::around(caps[chosen].axis).to_world(sample_cap(u.direction, caps[chosen].depth));
  float pdf = 0;
  for (size_t i = 0; i < count; ++i) {
    const Vec3f chord = direction - caps[i].axis;
    if (i == chosen || dot(chord, chord) <= 2 * caps[i].depth)
      pdf += caps[0].depth / caps[i].depth / static_cast<float>(count);
  }
  u.aimed = direction;
  Emission emission = emit(world_, number, u);
  emission.power *= 1 / pdf;
  return emission;
}

/// The pdf over the disk falls as 1 / (1 + (r / near radius)²)², so a vast floor wastes few paths and yet
/// all of it gets some.
Emission LightSources::from_afar(Vec3f towards_light, Vec2f u) const {
  const float whole = square(far_radius_) / (square(far_radius_) + square(near_radius_));
  const float outside = 1 - u.y * whole;
  const Vec2f place = on_circle(u.x) * (near_radius_ * std::sqrt(u.y * whole / outside));
  const Vec3f origin =
      center_ + Frame<float>::around(towards_light).to_world({place.x, place.y, far_radius_});
  return {{origin, kInfinity, -towards_light},
          Color::all(kPi * square(near_radius_) * whole / square(outside))};
}

/// The environment's own sampling leaves out its even part, so half of the directions are uniform.
Emission LightSources::from_environment(const EmissionNumbers& u) const {
  const EnvironmentLight& environment = world_.environment;
  const float own_share = environment.sampled() ? 0.5F : 0;
  const LightSample light = u.choice.x < own_share ? environment.sample(u.direction)
                                                   : environment.along(sample_cap(u.direction, 2));
  Emission emission = from_afar(light.direction, u.place);
  emission.power *= light.radiance / mix(kInvPi / 4, light.pdf, own_share);
  return emission;
}

}  // namespace raywright
