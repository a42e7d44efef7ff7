// What the path integrator knows of a path from the camera, and the rules that it follows.
#pragma once

#include "kernel/integrator/guide.h"
#include "kernel/integrator/walk.h"

namespace raywright {

/// The share of its pixel, and then of each lobe, that one path stands for. Images are filtered over that.
/// All zeros filter nothing.
struct RayCone {
  /// At the camera, and for each unit of length from there.
  float width = 0, spread = 0;
  float lobe_fraction = 0;

  /// A direction that was sampled with this pdf stands for a solid angle of its inverse (Křivánek and Colbert
  /// 2008).
  template <typename F>
  RW_KERNEL F spread_after(F pdf) const {
    return spread + lobe_fraction / sqrt(pdf);
  }
};

struct PathRules {
  int bounces;
  bool raw;
  float exposure;
  /// Lets small lights shine straight through glass, behind which paths would seldom or never find them.
  bool lights_pass_glass;
  /// For rays that gather light and are not the eye's: they are scattered, and ignore the glow of what they
  /// first hit.
  bool gathers = false;
  RayCone cone{};
  /// At the first surface, where in the open most noise is.
  bool samples_environment_twice = true;
  Guide guide{};

  /// Unless the picture is raw, light that has `bounced` is clamped. That stops fireflies.
  template <typename F>
  RW_KERNEL Vec3<F> clamped(Vec3<F> light, MaskOf<F> bounced) const {
    constexpr float kBrightest = 12;
    const F brightness = max_component(light) * exposure;
    const MaskOf<F> too_bright = bounced && brightness > kBrightest;
    return raw || !any(too_bright) ? light : light * pick(too_bright, kBrightest / brightness, F(1));
  }
};

enum PathFlag : uint8_t {
  /// Its sample is no longer of the background.
  kHasSeen = 1,
  /// The first surface was a shadow catcher.
  kSawCatcher = 2,
  /// It has met only delta BSDFs.
  kDeltaSoFar = 4,
  /// It has met only mirrors, so the denoiser's albedo and normal are still to be taken. Behind glass chance
  /// would pick them, and the denoiser would keep that noise as detail.
  kNeedsFeatures = 8,
  /// The lights that pass glass were sampled at a vertex with only glass since. If the path has also crossed
  /// some glass since, it must not count those lights again.
  kLitThroughGlass = 16,
  kBehindGlass = 32,
  /// The environment was sampled twice where it last scattered.
  kSampledTwice = 64,
};

template <typename F>
struct CameraPathStateOf : PathStateOf<F> {
  using U = Like<uint32_t, F>;

  U flags = uint32_t{kDeltaSoFar | kNeedsFeatures};
  /// Where the lights that pass glass were sampled.
  Vec3<F> lit_at{};
  /// The guide's cells there, and where it last scattered.
  Like<int, F> lit_cell = 0, last_cell = 0;
  /// What guiding has divided its throughput by, and the worth of the first cell that had one.
  F guiding_scale = 1, first_worth = 0;

  // Photons or patches may supply part of the light at a vertex. The path then carries on for the rest.
  /// What is left for it to find. This multiplies the throughput at the next vertex, after that one's
  /// emission.
  Vec3<F> residual = Vec3<F>::all(1);
  /// How much a light counts that it finds behind mirrors and glass, and the bounce after which that holds.
  Vec3<F> caustic_residual = Vec3<F>::all(1);
  Like<int, F> caustics_taken_at = 0;

  RW_KERNEL MaskOf<F> has(PathFlag flag) const { return (flags & uint32_t{flag}) != 0; }
  RW_KERNEL void set(PathFlag flag, MaskOf<F> value) {
    flags = pick(value, flags | uint32_t{flag}, flags & ~uint32_t{flag});
  }

  RW_KERNEL Vec3<F> residual_behind_delta() const {
    return pick(this->bounces > caustics_taken_at, caustic_residual, Vec3<F>::all(1));
  }
};

using CameraPathState = CameraPathStateOf<float>;

}  // namespace raywright
