// Takes the noise out of the light at a grid's points.
#pragma once

#include "render/decoupled/light_grid.h"
#include "render/decoupled/light_sum.h"

namespace raywright {

/// An estimate for each of a grid's points.
using Lighting = Planes<LightEstimate>;

/// From 1 for a squared difference that noise explains down to 0 for one that is detail.
inline float trust(float squared_difference, float explained) {
  constexpr float kTiny = 1e-12F;
  return square((explained + kTiny) / (explained + kTiny + squared_difference));
}

/// Averages points that are akin and whose light differs no more than their noise explains, over ever wider
/// steps (Dammertz et al. 2010; Schied et al. 2017).
class LightFilter {
 public:
  /// The grid must outlive this.
  LightFilter(const LightGrid& grid, int passes);

  Lighting smoothed(const Lighting& noisy) const;
  /// Detail that is fainter than the noise is lost in that, but a trace of it is left. This smooths afresh,
  /// and spares whatever shows in the `rough` result.
  Lighting refined(const Lighting& noisy, const Lighting& rough) const;

 private:
  /// For each of four directions, each point's kinship with the one a step away, out of 255.
  using Links = std::array<std::vector<uint8_t>, 4>;

  Links links_for(int pass) const;
  template <bool kRefines>
  Lighting filtered(const Lighting& noisy, const Lighting& rough) const;
  template <bool kRefines>
  void filter_run(int pass, size_t first, const Lighting& from, const Lighting& rough, Lighting& to) const;

  const LightGrid& grid_;
  /// For each pass.
  std::vector<Links> links_;
};

}  // namespace raywright
