// Squares of two colours.
#pragma once

#include "texture/layout.h"

namespace raywright {

struct CheckerTexture {
  static constexpr Heading kHeading{"checker", "Two by two squares"};

  Input<Color> first = Color::all(0.8F), second = Color::all(0.1F);
  TextureLayout layout{};

  void declare(auto& schema) {
    schema.input({"first colour", "At (0, 0)", 1}, first, kZeroOrMore);
    schema.input({"second colour", "", 2}, second, kZeroOrMore);
    layout.declare(schema);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& point, const TextureInputsOf<F>& inputs) const {
    const Vec2<F> place = layout.place_of(point);
    return pick((place.x < 0.5F) == (place.y < 0.5F), inputs[first], inputs[second]);
  }

  bool operator==(const CheckerTexture&) const = default;
};

}  // namespace raywright
