// A weighted sum of a texture's channels.
#pragma once

#include "texture/node.h"

namespace raywright {

struct GreyTexture {
  static constexpr Heading kHeading{"grey", "A texture's brightness"};

  Input<Color> texture{};
  Color weights{0.2126F, 0.7152F, 0.0722F};

  void declare(auto& schema) {
    schema.required().input({"texture", "", 1}, texture, kZeroOrMore);
    schema.color({"weights", "Of its channels"}, weights, kZeroOrMore);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& /*point*/, const TextureInputsOf<F>& inputs) const {
    return Vec3<F>::all(dot(inputs[texture], spread<F>(weights)));
  }

  bool operator==(const GreyTexture&) const = default;
};

}  // namespace raywright
