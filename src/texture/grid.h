// Lines along the edges of a square, as on graph paper or between tiles.
#pragma once

#include "texture/layout.h"

namespace raywright {

struct GridTexture {
  static constexpr Heading kHeading{"grid", "A square with lines along its edges"};

  Input<Color> square = Color::all(0.8F), line = Color::all(0.1F);
  float width = 0.1F, softness = 0;
  TextureLayout layout{};

  void declare(auto& schema) {
    schema.input({"colour", "", 1}, square, kZeroOrMore);
    schema.input({"the lines' colour", "", 2}, line, kZeroOrMore);
    schema.number({"width", "Of a line, as a share of the square's"}, width, kZeroToOne);
    schema.number({"softness", "The share of that over which it fades, as a `bump` needs"}, softness,
                  kZeroToOne);
    layout.declare(schema);
  }

  template <typename F>
  RW_KERNEL Vec3<F> eval(const TexturePointOf<F>& point, const TextureInputsOf<F>& inputs) const {
    const Vec2<F> place = layout.place_of(point);
    const F depth = max(abs(2 * place.x - 1), abs(2 * place.y - 1)) - (1 - width);
    return mix(inputs[square], inputs[line], pick(depth > 0, min(F(1), depth / (width * softness)), F(0)));
  }

  bool operator==(const GridTexture&) const = default;
};

}  // namespace raywright
