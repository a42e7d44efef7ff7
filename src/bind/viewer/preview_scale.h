// How small a preview must be to keep up with a hand.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "image/image.h"

namespace raywright {

class PreviewScale {
 public:
  /// For each preview. The rest of a tenth of a second is for staging, sending and the browser.
  static constexpr double kSeconds = 0.06;

  /// The share of the width and height, up to 1.
  double scale_for(Size size) const {
    return std::min(std::sqrt(pixels_ / static_cast<double>(size.area())), 1.0);
  }

  /// The denoiser is slow to start on another size, so one preview proves little and a near miss is left
  /// alone.
  void learn(Size preview, double seconds) {
    constexpr size_t kEnough = 3;
    constexpr double kSlack = 1.2, kLargestStep = 4, kFewestPixels = 96 * 54;
    times_.push_back(seconds);
    if (times_.size() < kEnough && seconds < kLargestStep * kSeconds) return;
    std::ranges::sort(times_);
    const double spare = std::min(kSeconds / times_[times_.size() / 2], kLargestStep);
    times_.clear();
    if (spare > kSlack || spare < 1 / kSlack)
      pixels_ = std::max(static_cast<double>(preview.area()) * spare, kFewestPixels);
  }

 private:
  double pixels_ = 320 * 180;
  std::vector<double> times_;
};

}  // namespace raywright
