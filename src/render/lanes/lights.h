// Sampling lights for a register of points. What has no template, or few lanes left, goes a lane at a time.
#pragma once

#include "kernel/cpu/wide.h"
#include "kernel/lights/lamp_sampling.h"

namespace raywright::RW_ISA {

using Vectors = Vec3<Floats>;
using Lights = IncomingLightOf<Floats>;

template <typename Sample>
Lights lane_by_lane(Mask lanes, const Vec2<Floats>& u, const Sample& sample) {
  Lights lights{};
  for_each_lane(lanes, [&](int lane) { set_lane(lights, lane, sample(lane_of<Vec2f>(u, lane))); });
  return lights;
}

[[gnu::flatten, gnu::noinline]] inline Lights sample_environment(const EnvironmentLight& environment,
                                                                 const Vec2<Floats>& u) {
  return environment.sample(u);
}

/// Lanes go down the tree of lamps together for as long as they choose alike.
class LampSampler {
 public:
  static LampSampleOf<Floats> sample(const World& world, Mask lanes, const Vectors& from, Floats choice,
                                     const Vec2<Floats>& u) {
    LampSampler sampler(world, from, u);
    sampler.descend(0, lanes, choice, 1);
    return sampler.samples_;
  }

 private:
  static constexpr int kFewLanes = 2;

  LampSampler(const World& world, const Vectors& from, const Vec2<Floats>& u)
      : world_(world), from_(from), u_(u) {}

  void descend(uint32_t number, Mask lanes, Floats choice, Floats chance) {
    const LampTree& tree = world_.lamps;
    const LampNode& node = tree.nodes[number];
    if (std::popcount(lanes.bits()) <= kFewLanes) return go_alone(number, lanes, choice, chance);
    if (node.second_child == kNone) {
      const auto* triangle = std::get_if<TriangleLamp>(&tree.lamps[node.lamp]);
      if (triangle == nullptr || !sample_together(*triangle, lanes, chance))
        go_alone(number, lanes, choice, chance);
      return;
    }
    const Floats first = tree.first_child_chance(number, from_);
    const Mask reached = lanes && first >= 0;
    const Mask takes_first = choose(first, choice);
    descend(number + 1, reached && takes_first, choice, chance * first);
    descend(node.second_child, reached && !takes_first, choice, chance * (1 - first));
  }

  void go_alone(uint32_t node, Mask lanes, Floats choice, Floats chance) {
    for_each_lane(lanes, [&](int lane) {
      const auto from = lane_of<Vec3f>(from_, lane);
      const auto [lamp, further_chance] = world_.lamps.choose_for(from, choice.lanes[lane], node);
      if (further_chance == 0) return;
      LampSample sample = sample_lamp(world_, world_.lamps.lamps[lamp], from, lane_of<Vec2f>(u_, lane));
      sample.light.scale_chance(chance.lanes[lane] * further_chance);
      set_lane(samples_, lane, sample);
    });
  }

  /// Returns false if the lamp's glow is not even.
  [[gnu::flatten]] bool sample_together(const TriangleLamp& lamp, Mask lanes, Floats chance) {
    const WorldMaterial& material =
        world_.materials[world_.material_slots[world_.parts[lamp.part].slot_of(lamp.triangle)]];
    if (material.has_map(kEmissionMap)) return false;
    BareSurface<Floats> surface;
    place_on_lamp(lamp, sample_triangle(u_), surface);
    const Floats distance = length(surface.position - from_);
    const Vectors direction = (surface.position - from_) * (1 / distance);
    const Floats density = triangle_lamp_density(lamp, direction, distance);
    const Mask shines =
        density < kInfinity && (dot(direction, surface.normal) < 0 || Mask(material.two_sided_emission));
    samples_ = pick(lanes && shines,
                    LampSampleOf<Floats>{{direction, spread<Floats>(material.emission), density * chance},
                                         just_before(surface, from_)},
                    samples_);
    return true;
  }

  const World& world_;
  const Vectors& from_;
  const Vec2<Floats>& u_;
  LampSampleOf<Floats> samples_{};
};

}  // namespace raywright::RW_ISA
