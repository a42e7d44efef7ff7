// How a flat texture lies on a surface. (0, 0) is its bottom left corner.
#pragma once

#include "texture/node.h"

namespace raywright {

struct TextureLayout {
  enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

  /// Where the surface's (1, 0), (0, 1) and (0, 0) fall in the texture.
  Vec2f u{1, 0}, v{0, 1}, origin{};
  Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
  /// Whether pixels are squares and not blended.
  bool nearest = false;
  /// Whether it goes by a mesh's second coordinates.
  bool second_uvs = false;

  void declare(auto& schema) {
    schema.pair({"scale", "Multiplies the surface's (u, v)"}, u.x, v.y);
    schema.pair({"offset", "Is then added"}, origin.x, origin.y);
  }

  /// In the unit square.
  template <typename F>
  RW_KERNEL Vec2<F> place_of(const TexturePointOf<F>& point) const {
    const Vec2<F> uv = second_uvs ? point.second_uv : point.uv;
    return {wrapped(origin.x + u.x * uv.x + v.x * uv.y, wrap_u),
            wrapped(origin.y + u.y * uv.x + v.y * uv.y, wrap_v)};
  }

  bool operator==(const TextureLayout&) const = default;

 private:
  template <typename F>
  RW_KERNEL static F wrapped(F x, Wrap wrap) {
    if (wrap == Wrap::kRepeat) x = x - floor(x);
    if (wrap == Wrap::kMirror) x = 1 - abs(x - 2 * floor(x * 0.5F) - 1);
    return min(max(F(0), x), F(1));
  }
};

}  // namespace raywright
