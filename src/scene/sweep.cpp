#include "scene/sweep.h"

namespace raywright {
namespace {

struct BallInMotion {
  Ball ball, velocity;
};

/// Hermite's cubic.
Sweep sweep_between(const BallInMotion& start, const BallInMotion& end, double time) {
  const Ball chord = end.ball - start.ball;
  const Ball first = start.velocity * time;
  const Ball last = end.velocity * time;
  return {{start.ball, first, chord * 3 - first * 2 - last, first + last - chord * 2}};
}

/// A curve between two neighbouring knots, as a function of u from 0 to 1.
class KnotSpan {
 public:
  KnotSpan(const Curve& curve, size_t first_knot)
      : degree_(static_cast<size_t>(curve.degree)),
        controls_(std::span(curve.controls).subspan(first_knot - degree_, degree_ + 1)),
        knots_(std::span(curve.knots).subspan(first_knot - degree_, 2 * degree_ + 2)),
        first_(curve.knots[degree_]),
        last_(curve.knots[curve.controls.size()]),
        blends_(controls_.size()) {}

  void add_to(std::vector<Sweep>& sweeps) { fit(0, 1, at(0), at(1), sweeps); }

 private:
  static constexpr double kShareOfRadius = 0x1p-14;
  /// For where the radius vanishes.
  static constexpr double kShareOfSize = 0x1p-26;
  static constexpr double kShortestFit = 0x1p-30;

  struct Weighted {
    Ball ball;
    double weight;
  };

  /// By de Boor's algorithm, and relative to the first control, so that far curves round no worse.
  BallInMotion at(double u) {
    for (size_t i = 0; i <= degree_; ++i) {
      const auto& [point, radius, weight] = controls_[i];
      blends_[i] = {Ball{point - controls_[0].point, radius} * weight, weight};
    }
    const double start = knots_[degree_];
    const double width = knots_[degree_ + 1] - start;
    Weighted rate{};
    for (size_t level = 1; level <= degree_; ++level) {
      for (size_t i = degree_; i >= level; --i) {
        const double share = (start - knots_[i] + u * width) / (knots_[i + degree_ + 1 - level] - knots_[i]);
        const Weighted& before = blends_[i - 1];
        rate = {blends_[i].ball - before.ball, blends_[i].weight - before.weight};
        blends_[i] = {before.ball * (1 - share) + blends_[i].ball * share,
                      before.weight * (1 - share) + blends_[i].weight * share};
      }
    }
    const auto& [sum, weight] = blends_[degree_];
    const Ball ball = sum * (1 / weight);
    return {ball, (rate.ball - ball * rate.weight) * (static_cast<double>(degree_) / weight)};
  }

  bool is_cubic() const {
    return degree_ <= 3 && std::ranges::all_of(controls_, [&](const Curve::Control& control) {
             return control.weight == controls_[0].weight;
           });
  }

  bool fits(const Sweep& sweep, double from, double to) {
    double size = 0;
    for (const Curve::Control& control : controls_)
      size = std::max({size, length(control.point - controls_[0].point), control.radius});
    return std::ranges::none_of(std::array{0.5, 0.23, 0.79}, [&](double u) {
      const Ball exact = at(mix(from, to, u)).ball;
      const Ball error = sweep.at(u) - exact;
      return length(error.center) + std::abs(error.radius) >
             std::max(kShareOfRadius * exact.radius, kShareOfSize * size);
    });
  }

  void fit(double from, double to, const BallInMotion& start, const BallInMotion& end,
           std::vector<Sweep>& sweeps) {
    Sweep sweep = sweep_between(start, end, to - from);
    if (to - from <= kShortestFit) {
      // Only extreme weights get here, and their speeds would fling a cubic far off.
      sweep = {{start.ball, end.ball - start.ball}};
    } else if (!is_cubic() && !fits(sweep, from, to)) {
      const double middle = (from + to) / 2;
      const BallInMotion between = at(middle);
      fit(from, middle, start, between, sweeps);
      return fit(middle, to, between, end, sweeps);
    }
    sweep.terms[0].center += controls_[0].point;
    sweep.from = share_of_curve(from);
    sweep.to = share_of_curve(to);
    sweeps.push_back(sweep);
  }

  float share_of_curve(double u) const {
    return static_cast<float>((mix(knots_[degree_], knots_[degree_ + 1], u) - first_) / (last_ - first_));
  }

  size_t degree_;
  std::span<const Curve::Control> controls_;
  std::span<const double> knots_;
  double first_, last_;
  std::vector<Weighted> blends_;
};

}  // namespace

Sweep Sweep::part(double start, double end) const {
  const double time = end - start;
  return {{at(start), velocity(start) * time, acceleration(start) * (time * time / 2),
           terms[3] * (time * time * time)},
          mix(from, to, static_cast<float>(start)),
          mix(from, to, static_cast<float>(end))};
}

std::vector<Sweep> sweeps_of(const Curve& curve) {
  std::vector<Sweep> sweeps;
  for (auto knot = static_cast<size_t>(curve.degree); knot < curve.controls.size(); ++knot) {
    if (curve.knots[knot] < curve.knots[knot + 1]) KnotSpan(curve, knot).add_to(sweeps);
  }
  return sweeps;
}

double reach_of(std::span<const Sweep> sweeps, Vec3d direction) {
  const double stretch = length(direction);
  const auto height = [&](const Ball& ball) { return dot(ball.center, direction) + ball.radius * stretch; };
  double reach = -kInfinityOf<double>;
  for (const Sweep& sweep : sweeps) {
    const double start = height(sweep.terms[0]);
    const double a = height(sweep.terms[1]);
    const double b = height(sweep.terms[2]);
    const double c = height(sweep.terms[3]);
    // The cubic's one local maximum, in the form that does not cancel.
    const double root = safe_sqrt(b * b - 3 * a * c);
    const double top = b < 0 ? a / (root - b) : -(root + b) / (3 * c);
    const double u = top > 0 && top < 1 ? top : 0;
    reach = std::max(reach, start + std::max({0.0, a + b + c, u * (a + u * (b + u * c))}));
  }
  return reach;
}

}  // namespace raywright
