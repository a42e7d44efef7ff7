// Takes the noise out of the light at a grid's points.
#pragma once

#include "render/decoupled/light_sum.h"
#include "render/decoupled/shading_grid.h"

namespace raywright {

/// An estimate for each of a grid's points.
using LightEstimates = SoaArray<LightEstimate>;

/// From 1 for a squared difference that noise explains down to 0 for one that is detail.
inline float edge_stopping_weight(float squared_difference, float explained) {
  constexpr float kTiny = 1e-12F;
  return square((explained + kTiny) / (explained + kTiny + squared_difference));
}

/// Averages points that are similar and whose light differs no more than their noise explains, over ever
/// wider steps (Dammertz et al. 2010; Schied et al. 2017).
class AtrousFilter {
 public:
  /// The grid must outlive this.
  AtrousFilter(const ShadingGrid& grid, int passes);

  LightEstimates smoothed(const LightEstimates& noisy) const;
  /// Detail that is fainter than the noise is lost in that, but a trace of it is left. This smooths afresh,
  /// and spares whatever shows in the `rough` result.
  LightEstimates refined(const LightEstimates& noisy, const LightEstimates& rough) const;

 private:
  /// For each of four directions, each point's similarity with the one a step away, out of 255.
  using Links = std::array<std::vector<uint8_t>, 4>;

  Links links_for(int pass) const;
  template <bool kRefines>
  LightEstimates filtered(const LightEstimates& noisy, const LightEstimates& rough) const;
  template <bool kRefines>
  void filter_run(int pass, size_t first, const LightEstimates& from, const LightEstimates& rough,
                  LightEstimates& to) const;

  const ShadingGrid& grid_;
  /// For each pass.
  std::vector<Links> links_;
};

}  // namespace raywright
