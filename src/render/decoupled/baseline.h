// The baseline of a ratio estimator (Heitz, Hill and McGuire 2018): a rough, noiseless estimate of how a
// surface looks with nothing in the light's way. What paths bring is divided by it before it is filtered or
// reprojected, so the curves and highlights that it knows of stay sharp. Where it is wrong, the ratio puts
// that right.
#pragma once

#include <vector>

#include "kernel/classic_terms.h"

namespace raywright {

class Baseline {
 public:
  explicit Baseline(const RoomLight& room);

  /// For any BSDF, by its classic terms. `out` is towards the eye. No channel is 0.
  Color operator()(const ClassicTerms& terms, Vec3f normal, Vec3f out) const;

 private:
  /// A soft box, as light from one direction that widens the highlights.
  struct Source {
    Vec3f direction;
    /// On a white matte surface that faces it.
    Color light;
    /// What it adds to the square of a highlight's width.
    float spread;
  };

  Color below_, above_;
  /// Stands for light that has bounced.
  Color even_ = Color::all(1e-3F);
  std::vector<Source> sources_;
};

}  // namespace raywright
