// A blend of two textures by a third.
#pragma once

#include "texture/node.h"

namespace raywright {

struct MixTexture {
  static constexpr Heading kHeading{"mixed", "Part of one texture or colour, and the rest of another"};

  Input<Color> first{}, second{};
  Input<float> share = 0.5F;
  /// As in pbrt, the share may pass 1.
  bool extrapolates = false;

  void declare(auto& schema) {
    schema.required().input({"first colour", "", 1}, first, kZeroOrMore);
    schema.required().input({"second colour", "", 2}, second, kZeroOrMore);
    schema.input({"share", "Of the second"}, share, kZeroToOne);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& /*point*/, const TextureInputsOf<F>& inputs) const {
    if (extrapolates) return max(mix(inputs[first], inputs[second], inputs[share]), Vec3<F>{});
    return mix(inputs[first], inputs[second], min(inputs[share], F(1)));
  }

  bool operator==(const MixTexture&) const = default;
};

}  // namespace raywright
