// Where a picture is taken from, and through what lens.
#pragma once

#include <optional>

#include "scene/trajectory.h"

namespace raywright {

/// While the shutter is open, in the camera's own axes as it opens.
struct CameraMotion {
  Vec3d travel{};
  Turn turn{};
  /// How far ahead the point lies that it turns about, and that travels straight.
  double reach = 0;

  bool moves() const { return travel != Vec3d{} || turn.degrees != 0; }
  bool operator==(const CameraMotion&) const = default;
};

struct Camera {
  /// What `fov` and `height` are measured along.
  enum class Span : uint8_t { kHeight, kWidth, kShorterSide, kLongerSide, kDiagonal };

  Vec3d from{0, 0, 1};
  Vec3d to{};
  Vec3d up{0, 1, 0};
  /// The full angle, in degrees.
  double fov = 30;
  /// If set, the camera is orthographic and sees this much.
  std::optional<double> height{};
  /// The lens's diameter. With 0, all is sharp.
  double aperture = 0;
  /// How far ahead things are sharp; by default, as far as `to`.
  std::optional<double> focus{};
  /// Only what lies between these distances ahead is seen. The rest still casts shadows and shows in mirrors.
  double near = 0, far = kInfinityOf<double>;
  /// Staging makes it the height.
  Span span = Span::kHeight;
  /// Of the picture's middle from straight ahead: to the right and up, in heights of the picture.
  Vec2d shift{};
  /// Whether left and right change places, as in a left-handed scene.
  bool is_mirrored = false;
  CameraMotion motion{};

  bool operator==(const Camera&) const = default;
};

/// To the picture's right, to its top, and back towards the eye.
inline Frame<double> camera_axes(const Camera& camera) {
  const Vec3d back = normalize(camera.from - camera.to);
  const Vec3d right = normalize(cross(camera.up, back));
  return {camera.is_mirrored ? -right : right, cross(back, right), back};
}

/// How much the camera sees along its span: one unit ahead, or anywhere if it is orthographic.
inline double view_height(const Camera& camera) {
  return camera.height.value_or(2 * std::tan(radians(camera.fov) / 2));
}

/// In pixels from the top left corner.
inline Vec2d place_straight_ahead(const Camera& camera, double width, double height) {
  return {width / 2 - camera.shift.x * height, height / 2 + camera.shift.y * height};
}

/// With a lens that many times as long.
Camera zoomed(Camera camera, double factor);

/// The same view of a picture of this shape, with the height for its span.
Camera spanning_height(const Camera& camera, double aspect);

CameraMotion motion_between(const Camera& start, const Camera& end, double reach = 0);

/// Moved and turned, but seeing no more or less.
inline Camera transformed(Camera camera, const Transform& transform) {
  camera.from = transform.point(camera.from);
  camera.to = transform.point(camera.to);
  camera.up = transform.vector(camera.up);
  return camera;
}

}  // namespace raywright
