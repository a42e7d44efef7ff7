// The editable description of a scene. Every reader produces one, and nothing else.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "image/image.h"
#include "image/pixel_filter.h"
#include "image/sphere_mapping.h"
#include "material/material.h"
#include "math/transform.h"
#include "scene/camera.h"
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
  /// If it moves while the shutter is open. It starts at `transform`.
  Shared<Trajectory> trajectory{};
  /// With a higher one, its material counts even inside a node that replaces materials.
  uint32_t precedence = 0;
  /// For the id pass. With 0, it has that of the node around it.
  uint32_t part_id = 0;
};

struct EnvironmentMap {
  std::shared_ptr<const Image<Color>> image;
  Color scale = Color::all(1);
  /// Right-handed about the y axis, in degrees.
  double rotation = 0;
  SphereMapping mapping = SphereMapping::kEquirectangular;
  /// Where the map's own axes lie before that rotation. They may be left-handed.
  Frame<double> axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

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

  RW_KERNEL Color at(int row, int rows) const {
    return mix(top, bottom, (static_cast<float>(row) + 0.5F) / static_cast<float>(rows));
  }

  bool operator==(const Backdrop&) const = default;
};

/// A ball around what a picture is of.
struct Focus {
  Vec3d center;
  double radius;
};

enum class Axis : uint8_t { kX, kY, kZ };

/// How a scene asks to be rendered. Options come first.
struct RenderWishes {
  std::optional<int> samples{}, bounces{};
  std::optional<PixelFilter> filter{};
  /// Multiplies all radiance.
  float exposure = 1;
};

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
  RenderWishes wishes{};
  /// What the camera is in, unless it is in a solid.
  MediumPtr medium{};
  /// Rays leave a surface at least so far off, times one more than its largest coordinate. Scenes that were
  /// made for such a renderer count on it to close the gaps between their parts.
  float ray_offset = 0;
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
