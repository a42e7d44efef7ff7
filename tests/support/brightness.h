// Comparing the mean of a picture with a closed form.
#pragma once

#include <gtest/gtest.h>

#include "support/rendering.h"
#include "support/statistics.h"

namespace raywright {

/// The mean of the picture, from independent seeds.
inline Estimate brightness(const std::string& contents, MethodKind method, int bounces, int samples = 32,
                           bool raw = true) {
  const Scene scene = lua_scene(contents);
  Estimate mean;
  for (uint32_t seed = 0; seed < 8; ++seed) {
    const RenderSettings settings{.size = {16, 16},
                                  .method = method,
                                  .samples = samples,
                                  .bounces = bounces,
                                  .raw = raw,
                                  .seed = seed,
                                  .patches = 100};
    mean.add(mean_color(render_scene(scene, settings)).y);
  }
  return mean;
}

/// Within five standard errors, which eight repeats pass 99.8% of the time, and those must be small. Photons
/// blur and patches are flat, which is allowed for as `bias`.
inline testing::AssertionResult agrees(const Estimate& found, double expected, double bias = 1e-4) {
  const double error = std::abs(found.mean() - expected);
  if (error <= 5 * found.standard_error() + bias * expected && found.standard_error() < 0.01 * expected)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << found.mean() << " +- " << found.standard_error() << ", not "
                                     << expected;
}

}  // namespace raywright
