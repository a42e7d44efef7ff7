// Statistical tests of samplers and estimates.
#pragma once

#include <functional>
#include <optional>

#include "math/random.h"
#include "math/vector.h"

namespace raywright {

/// The chance of a fit as poor as the one found, by Pearson's chi-square, between a million directions from
/// `sample` and `pdf` over the sphere. A sample may fail, as far as the pdf falls short of 1.
double chi_square_fit(const std::function<std::optional<Vec3f>(Vec2f)>& sample,
                      const std::function<float(Vec3f)>& pdf);

/// A significance of 0.01, shared among this many tests by Šidák's correction.
inline double significance(int tests) {
  return 1 - std::pow(0.99, 1.0 / tests);
}

/// The mean of independent values, and its standard error.
class Estimate {
 public:
  void add(double value) {
    count_ += 1;
    sum_ += value;
    squares_ += value * value;
  }

  double mean() const { return sum_ / count_; }
  double standard_error() const { return safe_sqrt((squares_ / count_ - square(mean())) / (count_ - 1)); }

 private:
  double count_ = 0, sum_ = 0, squares_ = 0;
};

}  // namespace raywright
