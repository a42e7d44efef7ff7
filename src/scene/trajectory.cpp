#include "scene/trajectory.h"

namespace raywright {
namespace {

Transform linear_part(Transform transform) {
  transform.origin = {};
  return transform;
}

/// The perpendicular axes that are nearest to a transform's, by Newton's method (Higham 1986).
Frame<double> nearest_frame(const Transform& transform) {
  constexpr int kMostSteps = 40;
  Transform axes = linear_part(transform);
  for (int step = 0; step < kMostSteps; ++step) {
    const double volume = axes.determinant(), scale = 1 / std::cbrt(std::abs(volume));
    const Transform dual = axes.cofactors();
    const auto mean = [&](Vec3d own, Vec3d other) { return (own * scale + other / (volume * scale)) / 2; };
    const Transform before =
        std::exchange(axes, {mean(axes.x, dual.x), mean(axes.y, dual.y), mean(axes.z, dual.z)});
    if (length(axes.x - before.x) + length(axes.y - before.y) + length(axes.z - before.z) < 1e-14) break;
  }
  return {axes.x, axes.y, axes.z};
}

}  // namespace

Turn Turn::from_to(const Frame<double>& start, const Frame<double>& end) {
  const Vec3d twice_sine = cross(start.x, end.x) + cross(start.y, end.y) + cross(start.z, end.z);
  const double twice_cosine = dot(start.x, end.x) + dot(start.y, end.y) + dot(start.z, end.z) - 1;
  Vec3d axis = twice_sine;
  // Near half a turn the sine says little, but a vector plus its images both ways lies along the axis.
  for (const Vec3d vector : {start.x, start.y, start.z}) {
    const Vec3d sum =
        end.to_world(start.to_local(vector)) + start.to_world(end.to_local(vector)) - vector * twice_cosine;
    if (twice_cosine < 0 && length(sum) > length(axis)) axis = dot(sum, twice_sine) < 0 ? -sum : sum;
  }
  if (!(length(axis) > 1e-12)) return {};
  return {normalize(axis), std::atan2(length(twice_sine), twice_cosine) / radians(1)};
}

Transform between(const Transform& start, const Transform& end, double share) {
  if (share == 0 || share == 1) return share == 0 ? start : end;
  if (linear_part(start) == linear_part(end) || !(start.determinant() * end.determinant() > 0))
    return mix_matrices(start, end, share);
  const auto [axis, degrees] = Turn::from_to(nearest_frame(start), nearest_frame(end));
  Transform result = Transform::rotation(axis, degrees * share) *
                     mix_matrices(start, Transform::rotation(axis, -degrees) * end, share);
  result.origin = mix(start.origin, end.origin, share);
  return result;
}

Transform Trajectory::at(double time) const {
  const double place = std::clamp(time, 0.0, 1.0) * static_cast<double>(keys.size() - 1);
  const size_t first = std::min(static_cast<size_t>(place), keys.size() - 2);
  return between(keys[first], keys[first + 1], place - static_cast<double>(first));
}

}  // namespace raywright
