// Squares of two colours.
#pragma once

#include "texture/layout.h"

namespace raywright {

struct CheckerTexture {
  static constexpr Heading kHeading{"checker", "Two by two squares"};

  Input<Color> first = Color::all(0.8F), second = Color::all(0.1F);
  TextureLayout layout{};
  /// Whether the squares of a planar projection are cubes, of side 1 in its space.
  bool is_solid = false;

  void declare(auto& schema) {
    schema.input({"first colour", "At (0, 0)", 1}, first, kZeroOrMore);
    schema.input({"second colour", "", 2}, second, kZeroOrMore);
    layout.declare(schema);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& point, const TextureInputsOf<F>& inputs) const {
    const Vec2<F> place = layout.place_of(point);
    MaskOf<F> is_first = (place.x < 0.5F) == (place.y < 0.5F);
    if (is_solid) {
      const F depth = layout.projection.of(point.position).z * 0.5F;
      is_first = is_first == (depth - floor(depth) < 0.5F);
    }
    return pick(is_first, inputs[first], inputs[second]);
  }

  bool operator==(const CheckerTexture&) const = default;
};

}  // namespace raywright
