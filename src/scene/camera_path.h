// A camera that sweeps through points at an even speed.
#pragma once

#include <optional>
#include <vector>

#include "math/vector.h"

namespace raywright {

class CameraPath {
 public:
  struct Sight {
    Vec3d from, to;
    /// Towards the top of the picture, where the camera is not simply upright.
    std::optional<Vec3d> top{};
  };

  /// There are at least two points, and either one target or one for each. A path that ends as it starts is a
  /// loop, with no corner there. Unless `linear`, it is a centripetal Catmull-Rom spline, which neither
  /// overshoots nor ties knots (Yuksel, Schaefer and Keyser 2011).
  CameraPath(std::vector<Vec3d> points, std::vector<Vec3d> targets, bool linear);

  bool is_loop() const { return loop_; }

  /// After a share of the whole way, from 0 to 1.
  /// A camera that stayed upright would whip round as it passed over or under its target, so near there it
  /// rolls at an easy pace instead.
  Sight at(double share, Vec3d up = {0, 1, 0}) const;

 private:
  static constexpr size_t kStepsPerLeg = 128;

  Sight upright_at(double share) const;
  /// Of the headings about `axes.z` within `reach` of a share. Nothing if all those views are along it.
  std::optional<double> mean_heading(double share, double reach, const Frame<double>& axes) const;
  /// `place` counts legs.
  Vec3d along(const std::vector<Vec3d>& stops, double place) const;

  std::vector<Vec3d> points_, targets_;
  bool linear_, loop_;
  /// The way from the start to each step.
  std::vector<double> distances_{0};
};

/// `up`, unless the camera looks along it: then it is as if it had tipped over from looking along -z, or
/// along y if z is up.
Vec3d usable_up(Vec3d view, Vec3d up);

/// As far as rounding can tell. Neither has zero length.
inline bool are_parallel(Vec3d a, Vec3d b) {
  return length(cross(normalize(a), normalize(b))) <= 4 * std::numeric_limits<double>::epsilon();
}

}  // namespace raywright
