// Where light goes when a medium scatters it (Henyey and Greenstein 1941).
#pragma once

#include "math/warp.h"

namespace raywright {

template <typename F>
struct PhaseOf {
  /// That the light was travelling, of unit length.
  Vec3<F> direction;
  /// The mean cosine, between -1 and 1.
  F g;

  /// Also its value.
  RW_KERNEL F pdf(Vec3<F> onwards) const {
    const Vec3<F> between = onwards - direction * g;
    const F squared = dot(between, between);
    return (1 - square(g)) * (kInvPi / 4) / (squared * sqrt(squared));
  }

  RW_KERNEL Vec3<F> sample(Vec2<F> u) const {
    // The usual inverse, with its division by g carried out.
    const F s = 2 * u.y - 1;
    const F cosine = (s + g * (0.5F * (3 + s * s) + g * (s + 0.5F * g * (s * s - 1)))) / square(1 + g * s);
    const Vec2<F> ring = on_circle(u.x) * safe_sqrt(1 - square(cosine));
    return normalize(Frame<F>::around(direction).to_world({ring.x, ring.y, cosine}));
  }
};

using Phase = PhaseOf<float>;

}  // namespace raywright
