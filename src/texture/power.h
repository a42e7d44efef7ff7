// A texture's channels, each to a power.
#pragma once

#include "texture/node.h"

namespace raywright {

struct PowerTexture {
  static constexpr Heading kHeading{"power", "A texture to a power, such as a gamma"};

  Input<Color> texture{};
  float exponent = 1;

  void declare(auto& schema) {
    schema.required().input({"texture", "", 1}, texture, kZeroOrMore);
    schema.required().number({"exponent", "", 2}, exponent, {0.01, 100});
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& /*point*/, const TextureInputsOf<F>& inputs) const {
    Vec3<F> value = max(inputs[texture], Vec3<F>{});
    for (int i = 0; i < 3; ++i) value[i] = pow(value[i], F(exponent));
    return value;
  }

  bool operator==(const PowerTexture&) const = default;
};

}  // namespace raywright
