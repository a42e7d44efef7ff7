// The sheen of cloth (Conty Estevez and Kulla 2017, with the visibility term of Neubelt and Pettineo 2013).
#pragma once

#include <array>

#include "math/vector.h"

namespace raywright {

/// The BSDF of white sheen, without the cosine.
template <typename F>
RW_KERNEL F sheen(F roughness, Vec3<F> out, Vec3<F> in) {
  constexpr float kSmoothest = 0.07F;
  const F sharpness = 1 / square(max(roughness, F(kSmoothest)));
  const F fibres =
      (2 + sharpness) * pow(max(1 - square(normalize(out + in).z), F(0)), sharpness * 0.5F) * (kInvPi / 2);
  return fibres / (4 * (out.z + in.z - out.z * in.z));
}

/// The share of light that it reflects, at even steps of roughness and of the root of the cosine.
struct SheenAlbedoTable {
  static constexpr int kSteps = 16;

  std::array<std::array<float, kSteps + 1>, kSteps + 1> values;

  template <typename F>
  RW_KERNEL F at(F roughness, F cosine) const {
    const auto between = [](F unit, const auto& value_at) {
      const auto index = convert<int>(min(max(F(0), unit * kSteps), F(kSteps - 1)));
      return mix(value_at(index), value_at(index + 1), unit * kSteps - convert<float>(index));
    };
    return between(roughness, [&](Like<int, F> row) {
      return between(sqrt(cosine), [&](Like<int, F> column) {
        return gather(values[0].data(), row * (kSteps + 1) + column);
      });
    });
  }
};

}  // namespace raywright
