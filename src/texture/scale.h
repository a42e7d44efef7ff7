// The product of two textures.
#pragma once

#include "texture/node.h"

namespace raywright {

struct ScaleTexture {
  static constexpr Heading kHeading{"scaled", "One texture times another, or times a colour"};

  Input<Color> texture = Color::all(1), factor = Color::all(1);

  void declare(auto& schema) {
    schema.required().input({"texture", "", 1}, texture, kZeroOrMore);
    schema.required().input({"factor", "", 2}, factor, kZeroOrMore);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& /*point*/, const TextureInputsOf<F>& inputs) const {
    return inputs[texture] * inputs[factor];
  }

  bool operator==(const ScaleTexture&) const = default;
};

}  // namespace raywright
