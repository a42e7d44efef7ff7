// Estimates of light, and the sums of paths that they are made from.
#pragma once

#include "kernel/integrator/sample.h"

namespace raywright {

struct LightEstimate {
  /// On the subject, radiance over the sample's baseline. On a shadow catcher, the share of the light that is
  /// left.
  Color light{};
  /// The sum of the three channels'.
  float variance = 0;
};

/// A weighted mean of independent estimates.
class LightMean {
 public:
  void add(const LightEstimate& estimate, float weight) {
    light_ += estimate.light * weight;
    variance_ += estimate.variance * square(weight);
    weight_ += weight;
  }

  float weight() const { return weight_; }
  Color light() const { return light_ * (1 / weight_); }
  LightEstimate estimate() const { return {light(), variance_ * square(1 / weight_)}; }

 private:
  Color light_;
  float variance_ = 0, weight_ = 0;
};

struct LightSum {
  Color light, unshadowed;
  Color light_squared;
  float unshadowed_squared = 0, product = 0;
  float count = 0;

  void add(const Sample& sample) {
    light += sample.light;
    unshadowed += sample.unshadowed;
    light_squared += sample.light * sample.light;
    unshadowed_squared += dot(sample.unshadowed, sample.unshadowed);
    product += dot(sample.light, sample.unshadowed);
    count += 1;
  }

  Color share_left() const { return min_component(unshadowed) > 0 ? light / unshadowed : Color::all(1); }

  LightEstimate on_subject(Color baseline) const {
    const Color scale = Color::all(1) / (baseline * count);
    const float variance = dot(light_squared - light * light * (1 / count), scale * scale);
    return {light * scale, std::max(variance, 0.0F) * count / std::max(count - 1, 1.0F)};
  }

  /// A ratio of few samples is biased, so it is taken of all those `around`, and these few only correct it.
  LightEstimate on_catcher(const LightSum& around) const {
    if (!(min_component(around.unshadowed) > 0)) return {Color::all(1)};
    const Color usual = around.share_left(), scale = Color::all(around.count / count) / around.unshadowed;
    const float left = luminance(share_left());
    const float spread =
        dot(light_squared, Color::all(1)) - 2 * left * product + square(left) * unshadowed_squared;
    return {usual + (light - usual * unshadowed) * scale,
            std::max(spread, 0.0F) * square(luminance(scale)) * count / std::max(count - 1, 1.0F)};
  }
};

}  // namespace raywright
