// Light on its way through a medium that varies. A majorant for each brick of its grid says where to look,
// and null collisions make up the difference (Novák et al. 2018, "Monte Carlo methods for volumetric light
// transport simulation").
#pragma once

#include "kernel/ray.h"
#include "material/medium.h"

namespace raywright {

/// How far light gets through a medium.
template <typename F>
struct FreePathOf {
  /// The limit, unless it scatters before that.
  F distance;
  Vec3<F> weight;
  /// The radiance that the medium adds on the way.
  Vec3<F> emitted{};
};

/// By spectral tracking (Kutz et al. 2017). The ray's direction has unit length, and it ends at `t_max`.
RW_KERNEL_CALL FreePathOf<float> track_free_path(const Medium& medium, const Ray& ray, Color throughput,
                                                 Vec2f u);

/// By ratio tracking (Novák, Selle and Jarosz 2014). The ray itself gives the random numbers.
RW_KERNEL_CALL Color track_transmittance(const Medium& medium, const Ray& ray);

}  // namespace raywright
