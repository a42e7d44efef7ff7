// Placing a camera so that an outline fills the picture.
#pragma once

#include <functional>

#include "scene/scene.h"

namespace raywright {

/// In degrees, with y up. At azimuth 0 the camera is on +z, and at 90 on +x.
struct ViewAngles {
  double azimuth, elevation;

  /// The camera's, whose z points towards it.
  Transform axes() const { return Transform::euler_rotation({-elevation, azimuth, 0}); }
  bool operator==(const ViewAngles&) const = default;
};

/// The greatest dot product of a direction with any point of the subject.
using Reach = std::function<double(Vec3d direction)>;

struct Lens {
  /// Vertical, in degrees.
  std::optional<double> fov{};
  bool is_orthographic = false;

  bool operator==(const Lens&) const = default;
};

/// A short telephoto, which keeps parts looking square.
inline constexpr double kStudioFov = 22;

/// The nearest camera that has the whole outline in view, centred, with a margin. `aspect` is width over
/// height. By default kStudioFov spans the shorter side.
Camera frame(const Reach& reach, ViewAngles angles, double aspect, const Lens& lens = {});

/// How much of the plane through its target a camera sees, from top to bottom.
double height_at_target(const Camera& camera);
/// Farther off or, if it is orthographic, wider; so that it sees that much.
Camera seeing_height(Camera camera, double height);

/// With the narrowest view that holds the box, unless it would have to be very wide, as it is from inside.
Camera camera_at(Vec3d from, Vec3d to, const Bounds3d& box, double aspect);

/// In place of its own. An orthographic one sees as much at the target.
Camera with_lens(Camera camera, const Lens& lens);

/// The diameter of a full-frame camera's lens at that f-number, were the picture's subject 20 cm high.
double aperture_for(const Camera& camera, double f_number);

}  // namespace raywright
