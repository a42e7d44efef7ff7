// Beckmann's distribution of microfacets, whose slopes are Gaussian. Its functions mean what GgxOf's do.
#pragma once

#include "math/special_functions.h"
#include "math/vector.h"

namespace raywright {

template <typename F>
struct BeckmannOf {
  F alpha_x, alpha_y;

  RW_KERNEL F ndf(Vec3<F> facet) const {
    const F z2 = max(square(facet.z), F(1e-12F));
    return exp(-(square(facet.x / alpha_x) + square(facet.y / alpha_y)) / z2) * kInvPi /
           (alpha_x * alpha_y * square(z2));
  }

  RW_KERNEL F stretch(Vec3<F> v) const {
    const F spread = max(sqrt(square(alpha_x * v.x) + square(alpha_y * v.y)), F(1e-9F));
    const F a = abs(v.z) / spread;
    return abs(v.z) * error_function(a) + spread * exp(-a * a) * kInvRootPi;
  }

  /// The slope along the view comes of Newton's method on its distribution, over the slope's error function
  /// (Jakob 2014, "An improved visible normal sampling routine for the Beckmann distribution").
  RW_KERNEL Vec3<F> sample_visible(Vec3<F> out, Vec2<F> u) const {
    constexpr int kSteps = 4;
    const Vec3<F> view = normalize(Vec3<F>{alpha_x * out.x, alpha_y * out.y, out.z});
    const F sine = max(sqrt(square(view.x) + square(view.y)), F(1e-9F)), steepest = view.z / sine;
    const auto below = [&](F level, F slope) {
      return view.z * (1 + level) + sine * exp(-slope * slope) * kInvRootPi;
    };
    const F share = min(max(u.x, F(1e-6F)), F(1 - 1e-6F)), top = error_function(steepest);
    const F wanted = share * below(top, steepest);
    F level = top - (top + 1) * error_function(sqrt(-log(share)));
    for (int step = 0; step < kSteps; ++step) {
      const F slope = inverse_error_function(level);
      level = level - (below(level, slope) - wanted) / max(view.z - sine * slope, F(1e-4F));
      level = min(max(level, F(-1)), top);
    }
    const F along = inverse_error_function(level), across = inverse_error_function(2 * u.y - 1);
    const MaskOf<F> leans = sine > 1e-8F;
    const F x = pick(leans, view.x / sine, F(1)), y = pick(leans, view.y / sine, F(0));
    return normalize(Vec3<F>{alpha_x * (y * across - x * along), -alpha_y * (y * along + x * across), 1});
  }

 private:
  static constexpr float kInvRootPi = std::numbers::inv_sqrtpi_v<float>;
};

}  // namespace raywright
