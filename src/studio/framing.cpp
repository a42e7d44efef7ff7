#include "studio/framing.h"

#include "scene/camera_path.h"

namespace raywright {
namespace {

/// The share of the picture that the outline spans, in the direction that limits it.
constexpr double kFill = 0.84;

/// Where two planes meet that touch the outline from opposite sides, each sloping away from the line of
/// sight.
struct Wedge {
  /// Along the sideways axis, and back along the line of sight.
  double side, back;
};

Wedge fit_wedge(const Reach& reach, Vec3d side, Vec3d back, double slope) {
  const double one = reach(side + back * slope);
  const double other = reach(-side + back * slope);
  return {(one - other) / 2, (one + other) / (2 * slope)};
}

/// The sideways place from which the outline looks centred, for an eye that stands at `distance`.
double centred(const Reach& reach, Vec3d side, Vec3d back, double slope, double distance) {
  // A wedge's `back` is nearly linear in the inverse of its slope, so the secant method needs few steps.
  double narrowness = 1 / slope;
  Wedge wedge = fit_wedge(reach, side, back, slope);
  double next = 2 * narrowness;
  const double tolerance = 1e-3 * (distance - wedge.back);
  for (int step = 0; step < 8 && std::abs(wedge.back - distance) > tolerance; ++step) {
    const Wedge tried = fit_wedge(reach, side, back, 1 / next);
    const double rate = (tried.back - wedge.back) / (next - narrowness);
    wedge = tried;
    narrowness = next;
    if (!(rate > 0)) break;
    next = std::max(next + (distance - tried.back) / rate, 1 / slope);
  }
  return wedge.side;
}

Camera frame_orthographic(const Reach& reach, const Transform& axes, double aspect) {
  const auto extent = [&](Vec3d axis) { return reach(axis) + reach(-axis); };
  const auto centre = [&](Vec3d axis) { return (reach(axis) - reach(-axis)) / 2; };
  const Vec3d middle = axes.point({centre(axes.x), centre(axes.y), centre(axes.z)});
  const double height = std::max({extent(axes.y), extent(axes.x) / aspect, extent(axes.z) / 64}) / kFill;
  // Far enough for the lowest rays to start above the ground.
  const double distance = extent(axes.z) + height * std::max(aspect, 1 / std::max(axes.z.y, 0.1));
  return {.from = middle + axes.z * distance, .to = middle, .up = axes.y, .height = height};
}

}  // namespace

Camera frame(const Reach& reach, ViewAngles angles, double aspect, const Lens& lens) {
  const Transform axes = angles.axes();
  if (lens.is_orthographic) return frame_orthographic(reach, axes, aspect);
  const double half_height =
      lens.fov ? std::tan(radians(*lens.fov / 2)) : std::tan(radians(kStudioFov / 2)) / std::min(aspect, 1.0);
  const double slope_y = kFill * half_height;
  const double slope_x = slope_y * aspect;
  const Wedge across = fit_wedge(reach, axes.x, axes.z, slope_x);
  const Wedge upwards = fit_wedge(reach, axes.y, axes.z, slope_y);
  const double nearest = reach(axes.z);
  const double depth = nearest + reach(-axes.z);
  // A needle seen end-on would otherwise touch the lens.
  const double distance = std::max({across.back, upwards.back, nearest + depth / 64});
  const Vec3d from = axes.point({centred(reach, axes.x, axes.z, slope_x, distance),
                                 centred(reach, axes.y, axes.z, slope_y, distance), distance});
  return {.from = from,
          .to = from - axes.z * (distance - nearest + depth / 2),
          .up = axes.y,
          .fov = 2 * std::atan(half_height) / radians(1)};
}

double height_at_target(const Camera& camera) {
  return camera.height.value_or(view_height(camera) * length(camera.to - camera.from));
}

Camera seeing_height(Camera camera, double height) {
  camera.from = camera.to + (camera.from - camera.to) * (height / height_at_target(camera));
  if (camera.height) camera.height = height;
  return camera;
}

Camera camera_at(Vec3d from, Vec3d to, const Bounds3d& box, double aspect) {
  constexpr double kWidestFov = 65;
  Camera camera{from, to, usable_up(to - from, {0, 1, 0})};
  const Frame<double> axes = camera_axes(camera);
  double slope = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3d corner = axes.to_local(box.corner(i) - from);
    const double aside = std::max(std::abs(corner.y), std::abs(corner.x) / aspect);
    slope = corner.z < 0 ? std::max(slope, aside / -corner.z) : kInfinityOf<double>;
  }
  camera.fov = std::min(2 * std::atan(slope) / radians(1), kWidestFov);
  return camera;
}

Camera with_lens(Camera camera, const Lens& lens) {
  if (lens.fov) {
    camera.fov = *lens.fov;
    camera.height.reset();
  }
  if (lens.is_orthographic) camera.height = height_at_target(camera);
  return camera;
}

double aperture_for(const Camera& camera, double f_number) {
  constexpr double kSensorOverSubject = 24.0 / 200;
  return length(camera.to - camera.from) * kSensorOverSubject / f_number;
}

}  // namespace raywright
