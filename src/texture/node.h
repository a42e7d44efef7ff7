// What every kind of texture has. Each is a plain struct, which describes it and which the kernel runs as it
// is, and is listed in texture.h:
//
// - `static constexpr Heading kHeading` and `void declare(auto& schema)`: its name and parameters.
// - `Vec3<F> eval(const TexturePointOf<F>&, const TextureInputsOf<F>&)`, a template over the number type.
// - `float finest_detail()`, only if it goes by the position: a length over which it hardly changes.
//
// Where a number is wanted of a texture, that is its green.
#pragma once

#include "base/declaration.h"
#include "image/color.h"

namespace raywright {

/// A number or a colour of a material or a texture: a constant, which a texture may multiply.
template <typename T>
struct Input {
  T value{};
  /// Its place among its owner's TextureSlots, if it has one.
  int slot = -1;

  Input() = default;
  RW_KERNEL constexpr Input(T value) : value(value) {}
  RW_KERNEL constexpr bool is_textured() const { return slot >= 0; }
  bool operator==(const Input&) const = default;
};

/// Where a texture is read.
template <typename F>
struct TexturePointOf {
  Vec2<F> uv{}, second_uv{};
  /// In the scene's coordinates.
  Vec3<F> position{};
  /// How much u and v change across the ray's cone, along two perpendicular tangents. Zero for no filtering.
  Vec2<F> du{}, dv{};
};

/// The values of a texture's inputs at that point.
template <typename F>
struct TextureInputsOf {
  /// Three for each slot.
  const F* channels;

  RW_KERNEL Vec3<F> operator[](const Input<Color>& input) const {
    if (!input.is_textured()) return spread<F>(input.value);
    const F* own = channels + 3 * input.slot;
    return spread<F>(input.value) * Vec3<F>{own[0], own[1], own[2]};
  }
  RW_KERNEL F operator[](const Input<float>& input) const {
    return input.is_textured() ? input.value * channels[3 * input.slot + 1] : F(input.value);
  }
};

}  // namespace raywright
