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

CameraPath::Sight CameraPath::at(double share, Vec3d up) const {
  Sight sight = upright_at(share);
  if (sight.from == sight.to) throw Error("the camera's path runs through the point that it looks at");
  const Frame<double> axes = Frame<double>::around(normalize(up));
  const Vec3d view = normalize(axes.to_local(sight.to - sight.from));
  const double steepness = smoothstep(std::sin(radians(50)), std::sin(radians(65)), std::abs(view.z));
  if (steepness == 0 || distances_.back() == 0) return sight;

  // Half a turn is spread over 30 degrees of the way on each side. The mean leaves a steady circling as it
  // is.
  constexpr double kLeastReach = 1e-6;
  const double reach = std::tan(radians(30)) * steepness * length(sight.to - sight.from) / distances_.back();
  const double room = loop_ ? 0.25 : std::min(share, 1 - share);
  const std::optional<double> mean =
      mean_heading(std::clamp(share, 0.0, 1.0), std::max(std::min(reach, room), kLeastReach), axes);
  if (!mean) return sight;
  const double heading = std::atan2(view.y, view.x), roll = (*mean - heading) * std::copysign(1.0, view.z);
  const Vec3d right{std::sin(heading), -std::cos(heading), 0};
  sight.top = axes.to_world(cross(right, view) * std::cos(roll) + right * std::sin(roll));
  return sight;
}

std::optional<double> CameraPath::mean_heading(double share, double reach, const Frame<double>& axes) const {
  constexpr int kSamples = 512;
  // Straight over the top, either way round is as short. This leaning makes all frames choose the same.
  constexpr double kLeaning = 1e-3, kLeastSlant = 1e-10;
  double heading = 0, sum = 0, weights = 0;
  for (int i = 1 - kSamples; i < kSamples; ++i) {
    const double offset = i / double{kSamples}, near = share + reach * offset;
    const Sight sight = upright_at(loop_ ? near - std::floor(near) : near);
    const Vec3d view = axes.to_local(sight.to - sight.from);
    if (std::hypot(view.x, view.y) <= kLeastSlant * std::abs(view.z)) continue;
    heading += std::remainder(std::atan2(view.y, view.x) - heading - kLeaning, radians(360)) + kLeaning;
    const double weight = 1 - square(offset);
    sum += heading * weight;
    weights += weight;
  }
  return weights > 0 ? std::optional(sum / weights) : std::nullopt;
}

CameraPath::Sight CameraPath::upright_at(double share) const {
  const double distance = std::clamp(share, 0.0, 1.0) * distances_.back();
  const auto after = std::upper_bound(distances_.begin(), distances_.end() - 1, distance);
  const double step = *after - after[-1];
  const double steps =
      static_cast<double>(after - distances_.begin() - 1) + (step > 0 ? (distance - after[-1]) / step : 0);
  return {along(points_, steps / kStepsPerLeg), along(targets_, steps / kStepsPerLeg)};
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
  if (!are_parallel(view, up)) return up;
  const Vec3d ahead = max_axis(abs(up)) == 2 ? Vec3d{0, 1, 0} : Vec3d{0, 0, -1};
  return dot(view, up) < 0 ? ahead : -ahead;
}

}  // namespace raywright
