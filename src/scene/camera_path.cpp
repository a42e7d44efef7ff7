#include "scene/camera_path.h"

#include "base/error.h"

namespace raywright {

CameraPath::CameraPath(std::vector<Vec3d> points, std::vector<Vec3d> targets, bool linear)
    : points_(std::move(points)), targets_(std::move(targets)), linear_(linear) {
  if (points_.size() < 2) throw Error("a camera path needs at least two points");
  if (targets_.size() == 1) targets_.assign(points_.size(), Vec3d(targets_.front()));
  if (targets_.size() != points_.size()) {
    throw Error("a camera path of " + std::to_string(points_.size()) +
                " points needs one target, or one for each point, not " + std::to_string(targets_.size()));
  }
  loop_ = points_.size() > 2 && points_.front() == points_.back() && targets_.front() == targets_.back();
  for (size_t step = 0; step < (points_.size() - 1) * kStepsPerLeg; ++step) {
    // Where the camera only turns, its target sets the pace.
    const size_t leg = step / kStepsPerLeg;
    const std::vector<Vec3d>& stops = points_[leg] == points_[leg + 1] ? targets_ : points_;
    const auto place = static_cast<double>(step);
    distances_.push_back(distances_.back() + length(along(stops, (place + 1) / kStepsPerLeg) -
                                                    along(stops, place / kStepsPerLeg)));
  }
}

CameraPath::Sight CameraPath::at(double share) const {
  const double distance = std::clamp(share, 0.0, 1.0) * distances_.back();
  const auto after = std::upper_bound(distances_.begin(), distances_.end() - 1, distance);
  const double step = *after - after[-1];
  const double steps =
      static_cast<double>(after - distances_.begin() - 1) + (step > 0 ? (distance - after[-1]) / step : 0);
  const Sight sight{along(points_, steps / kStepsPerLeg), along(targets_, steps / kStepsPerLeg)};
  if (sight.from == sight.to) throw Error("the camera's path runs through the point that it looks at");
  return sight;
}

Vec3d CameraPath::along(const std::vector<Vec3d>& stops, double place) const {
  const size_t last = stops.size() - 1;
  const size_t leg = std::min(static_cast<size_t>(place), last - 1);
  const double t = place - static_cast<double>(leg);
  const Vec3d chord = stops[leg + 1] - stops[leg];
  if (linear_ || chord == Vec3d{}) return stops[leg] + chord * t;

  // The slope at one end, given the chord beyond that end.
  const auto slope = [&](Vec3d other) {
    if (other == Vec3d{}) return chord;
    const double own_time = std::sqrt(length(chord));
    const double other_time = std::sqrt(length(other));
    return chord + (other / other_time - (other + chord) / (other_time + own_time)) * own_time;
  };
  const Vec3d before = leg > 0 ? stops[leg] - stops[leg - 1]
                       : loop_ ? stops[last] - stops[last - 1]
                               : Vec3d{};
  const Vec3d after = leg + 1 < last ? stops[leg + 2] - stops[leg + 1]
                      : loop_        ? stops[1] - stops[0]
                                     : Vec3d{};
  return stops[leg] + chord * (t * t * (3 - 2 * t)) +
         (slope(before) * (1 - t) - slope(after) * t) * (t * (1 - t));
}

Vec3d usable_up(Vec3d view, Vec3d up) {
  return are_parallel(view, up) ? Vec3d{0, 0, view.y < 0 ? -1.0 : 1.0} : up;
}

}  // namespace raywright
