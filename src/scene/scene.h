// The editable description of a scene. Every reader produces one, and nothing else.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "image/image.h"
#include "material/material.h"
#include "math/transform.h"
#include "scene/light.h"
#include "scene/shapes.h"

namespace raywright {

/// Limits that readers hold scenes to. Both count the operands of CSG, and the second counts each path.
inline constexpr size_t kMaxNodeDepth = 4096;
inline constexpr size_t kMaxPlacements = 50'000'000;

/// A node that several parents share is drawn once for each path to it.
struct Node {
  std::string name{};
  /// From the node's own space to its parent's.
  Transform transform{};
  /// Inherited by whatever inside has no material of its own.
  MaterialPtr material{};
  /// Whether `material` also replaces the materials that things inside do have.
  bool replaces_materials = false;
  Shape shape{};
  std::vector<NodePtr> children{};
};

struct Camera {
  Vec3d from{0, 0, 1};
  Vec3d to{};
  Vec3d up{0, 1, 0};
  /// The full vertical angle, in degrees.
  double fov = 30;
  /// If set, the camera is orthographic and sees this much from top to bottom.
  std::optional<double> height{};
  /// The lens's diameter. With 0, all is sharp.
  double aperture = 0;
  /// How far ahead things are sharp; by default, as far as `to`.
  std::optional<double> focus{};
  /// Only what lies between these distances ahead is seen. The rest still casts shadows and shows in mirrors.
  double near = 0, far = kInfinityOf<double>;

  bool operator==(const Camera&) const = default;
};

/// To the picture's right, to its top, and back towards the eye.
inline Frame<double> camera_axes(const Camera& camera) {
  const Vec3d back = normalize(camera.from - camera.to);
  const Vec3d right = normalize(cross(camera.up, back));
  return {right, cross(back, right), back};
}

/// How much the camera sees from top to bottom: one unit ahead, or anywhere if it is orthographic.
inline double view_height(const Camera& camera) {
  return camera.height.value_or(2 * std::tan(radians(camera.fov) / 2));
}

/// Equirectangular, with +y at the top and -z in the middle.
struct EnvironmentMap {
  std::shared_ptr<const Image<Color>> image;
  Color scale = Color::all(1);
  /// Right-handed about the y axis, in degrees.
  double rotation = 0;

  bool operator==(const EnvironmentMap&) const = default;
};

struct SoftBox {
  /// z points at it.
  Frame<double> axes;
  /// As seen, in degrees.
  double width, height;
  /// The mean over it, on top of the walls'.
  Color radiance;

  bool operator==(const SoftBox&) const = default;
};

/// Radiances below, level and straight up, and soft boxes, which must not overlap.
struct Room {
  Color floor{}, horizon{}, ceiling{};
  std::vector<SoftBox> soft_boxes{};

  static Room plain(Color color) { return {color, color, color}; }

  bool operator==(const Room&) const = default;
};

/// Light from infinitely far away.
using Environment = std::variant<Room, EnvironmentMap>;

inline bool is_dark(const Environment& environment) {
  const auto* room = std::get_if<Room>(&environment);
  return room != nullptr && room->floor + room->horizon + room->ceiling == Color{} &&
         room->soft_boxes.empty();
}

/// What the camera sees where it meets nothing, in place of the environment: a radiance that fades from the
/// top of the picture to the bottom.
struct Backdrop {
  Color top, bottom;

  bool operator==(const Backdrop&) const = default;
};

/// A ball around what a picture is of.
struct Focus {
  Vec3d center;
  double radius;
};

enum class Axis : uint8_t { kX, kY, kZ };

struct Animation;
struct Contents;

struct Scene {
  NodePtr root;
  std::optional<Camera> camera{};
  Environment environment{};
  std::vector<Light> lights{};
  std::optional<Backdrop> backdrop{};
  /// Where detail must be kept if the scene also holds something vast or far away. Staging sets it, and to
  /// the same for every frame.
  std::optional<Focus> focus{};
  /// The picture size that the scene asks for.
  std::optional<Size> size{};
  /// Whether it is a model, to be shown in a studio, and not a scene that is complete in itself.
  bool wants_studio = true;
  /// If its lights are in candela and lux, with no exposure to go by: all of them, at the brightest that any
  /// frame has.
  std::vector<Light> photometric_lights{};
  /// For the classic methods: light that reaches everything. Diffuse colour times this is added to a surface.
  Color ambient{};
  /// A scene of the CS488 course: it is traced by Whitted's method, and its picture has no tone mapping or
  /// gamma.
  bool from_course = false;
  /// The picture file that the scene names for itself; empty if none.
  std::string output{};
  /// The axis that points up, by the habit of the file's format.
  Axis up = Axis::kY;
  /// If set, the scene moves, and this is its first frame.
  std::shared_ptr<const Animation> animation{};
  std::shared_ptr<const Contents> contents{};
};

}  // namespace raywright
