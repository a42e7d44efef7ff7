// How small a sketch must be to keep up with a hand.
#pragma once

#include <algorithm>
#include <cmath>

#include "image/image.h"

namespace raywright {

class Pace {
 public:
  /// For each sketch. The rest of a tenth of a second is for staging, sending and the browser.
  static constexpr double kSeconds = 0.04;

  /// The share of the width and height, up to 1.
  double scale_for(Size size) const {
    return std::min(std::sqrt(pixels_ / static_cast<double>(size.area())), 1.0);
  }

  /// The size holds still unless it is well off: the denoiser is slow to start on another.
  void learn(Size sketch, double seconds) {
    constexpr double kSlack = 1.5, kLargestStep = 4, kFewestPixels = 96 * 54;
    const double spare = kSeconds / seconds;
    if (spare < kSlack && spare > 1 / kSlack) return;
    pixels_ = std::max(static_cast<double>(sketch.area()) * std::clamp(spare, 1 / kLargestStep, kLargestStep),
                       kFewestPixels);
  }

 private:
  double pixels_ = 320 * 180;
};

}  // namespace raywright
