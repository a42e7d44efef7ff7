// The sheen of cloth (Conty Estevez and Kulla 2017, with the visibility term of Neubelt and Pettineo 2013).
#pragma once

#include <array>

#include "math/vector.h"

namespace raywright {

/// The BSDF of white sheen, without the cosine.
RW_KERNEL float sheen(float roughness, Vec3f out, Vec3f in) {
  constexpr float kSmoothest = 0.07F;
  const float sharpness = 1 / square(std::max(roughness, kSmoothest));
  const float fibres = (2 + sharpness) *
                       std::pow(std::max(1 - square(normalize(out + in).z), 0.0F), sharpness / 2) / (2 * kPi);
  return fibres / (4 * (out.z + in.z - out.z * in.z));
}

/// The share of light that it reflects, at even steps of roughness and of the root of the cosine.
struct SheenAlbedoTable {
  static constexpr int kSteps = 16;

  std::array<std::array<float, kSteps + 1>, kSteps + 1> values;

  RW_KERNEL float at(float roughness, float cosine) const {
    const auto between = [](float unit, const auto& value_at) {
      const int index = std::min(static_cast<int>(unit * kSteps), kSteps - 1);
      return mix(value_at(index), value_at(index + 1), unit * kSteps - static_cast<float>(index));
    };
    return between(roughness, [&](int row) {
      return between(std::sqrt(cosine), [&](int column) { return values[row][column]; });
    });
  }
};

}  // namespace raywright
