// Starting paths at the lights.
#pragma once

#include <vector>

#include "kernel/light/emission.h"
#include "render/view_probe.h"

namespace raywright {

class LightSources {
 public:
  /// Light from the sky is aimed mostly at what the glimpse saw, and with `aims` so is that of points and
  /// spheres.
  LightSources(const World& world, const ViewProbe& probe_view, bool aims = true);

  struct Start : Emission {
    /// If it is a point light.
    const PointEmitter* point = nullptr;
    bool makes_caustics = true;
  };

  /// Chooses a light by its power. Uses the sampler's first four dimensions.
  Start start(const Sampler& sampler) const;

 private:
  Emission from_emitter(uint32_t number, EmissionNumbers u, float pick) const;
  /// A ray that comes from beyond everything. Its power is for unit irradiance.
  Emission from_afar(Vec3f towards_light, Vec2f u) const;
  Emission from_environment(const EmissionNumbers& u) const;

  const World& world_;
  std::vector<ViewProbe::Ball> targets_;
  Vec3f center_;
  /// Of what is in view, and of everything, around that centre.
  float near_radius_, far_radius_;
  /// The emitters, then the suns, then the environment.
  std::vector<TableCell> table_;
};

}  // namespace raywright
