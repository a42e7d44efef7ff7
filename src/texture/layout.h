// How a flat texture lies on a surface. (0, 0) is its bottom left corner.
#pragma once

#include "math/turns.h"
#include "texture/node.h"

namespace raywright {

/// Makes a (u, v) of the position, in place of the surface's own.
struct TextureProjection {
  enum class Kind : uint8_t { kNone, kPlanar, kSpherical, kCylindrical };

  Kind kind = Kind::kNone;
  /// From the scene to the projection's own space: the rows of a matrix, and what is then added.
  Frame<float> rows{};
  Vec3f offset{};

  /// Of a plane: x, y and z. Of a sphere: down from +z, and round it. Of a cylinder: round z, and along it.
  template <typename F>
  RW_KERNEL Vec3<F> of(Vec3<F> position) const {
    const Vec3<F> own = spread<F>(rows).to_local(position) + spread<F>(offset);
    if (kind == Kind::kPlanar) return own;
    const F around = turns_of(own.y, own.x);
    if (kind == Kind::kCylindrical) return {around + 0.5F, own.z, 0};
    return {2 * turns_of(sqrt(square(own.x) + square(own.y)), own.z), around - floor(around), 0};
  }

  /// As node.h has it.
  float finest_detail() const {
    return kind == Kind::kNone ? kInfinity : 0x1p-12F / std::max(length(rows.x), length(rows.y));
  }

  bool operator==(const TextureProjection&) const = default;
};

struct TextureLayout {
  enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

  /// Where the surface's (1, 0), (0, 1) and (0, 0) fall in the texture.
  Vec2f u{1, 0}, v{0, 1}, origin{};
  Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
  /// Whether pixels are squares and not blended.
  bool nearest = false;
  /// Whether it goes by a mesh's second coordinates.
  bool second_uvs = false;
  TextureProjection projection{};

  RW_KERNEL bool is_projected() const { return projection.kind != TextureProjection::Kind::kNone; }

  void declare(auto& schema) {
    schema.pair({"scale", "Multiplies the surface's (u, v)"}, u.x, v.y);
    schema.pair({"offset", "Is then added"}, origin.x, origin.y);
  }

  /// In the unit square.
  template <typename F>
  RW_KERNEL Vec2<F> place_of(const TexturePointOf<F>& point) const {
    Vec2<F> uv = second_uvs ? point.second_uv : point.uv;
    if (is_projected()) {
      const Vec3<F> projected = projection.of(point.position);
      uv = {projected.x, projected.y};
    }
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
