#include "compile/subdivision/fineness.h"

#include "math/stretch.h"

namespace raywright {
namespace {

constexpr double kErrorInPixels = 0.25;
/// What is far from the camera may still cast a shadow near it, or show in a mirror.
constexpr double kCoarsestShare = 1.0 / 256;
/// Places past the nearest few count for the surface as a whole, so that a crowd costs no more for each edge.
constexpr size_t kMaxSights = 8;

}  // namespace

Fineness Fineness::of_levels(int levels) {
  Fineness fineness;
  fineness.levels_ = levels;
  return fineness;
}

Fineness Fineness::within(double error) {
  Fineness fineness;
  fineness.finest_ = fineness.coarsest_ = error;
  return fineness;
}

Fineness Fineness::seen_from(const Viewpoint& viewpoint, std::span<const Transform> places,
                             const Bounds3d& box) {
  Fineness fineness;
  const double size = max_component(box.size());
  fineness.finest_ = rounding_error<float>(4) * size;
  fineness.coarsest_ = kCoarsestShare * size;

  std::vector<Sight>& sights = fineness.sights_;
  for (const Transform& place : places) {
    const double shrink = 1 / greatest_stretch(place);
    sights.push_back(
        {Transform::scaling(Vec3d::all(shrink)) * (Transform::translation(-viewpoint.eye) * place),
         kErrorInPixels * viewpoint.pixel_size * shrink, kErrorInPixels * viewpoint.pixel_angle});
  }
  const auto least_error = [&](const Sight& sight) {
    return sight.error_within(box.center(), length(box.size()) / 2);
  };
  if (sights.size() > kMaxSights) {
    std::ranges::nth_element(sights, sights.begin() + kMaxSights, {}, least_error);
    fineness.coarsest_ = std::min(fineness.coarsest_, least_error(sights[kMaxSights]));
    sights = {sights.begin(), sights.begin() + kMaxSights};
  }
  return fineness;
}

double Fineness::error_at(Vec3d from, Vec3d to) const {
  const Vec3d middle = (from + to) * 0.5;
  const double radius = length(to - from) / 2;
  double error = coarsest_;
  for (const Sight& sight : sights_) error = std::min(error, sight.error_within(middle, radius));
  return std::max(error, finest_);
}

}  // namespace raywright
