// Lights that have no shape.
#pragma once

#include <variant>

#include "image/color.h"
#include "math/transform.h"

namespace raywright {

/// A point light, or a spot light if its angle is under 180.
struct PointLight {
  Vec3d position{};
  /// For each steradian.
  Color intensity{};
  /// The spot's axis, of any length.
  Vec3d direction{0, -1, 0};
  /// From the axis to the edge, in degrees.
  double angle = 180;
  /// The share of that angle over which the light fades out.
  double softness = 0;
  /// The intensity is divided by x + y d + z d² at a distance d. Only the default is physical.
  Vec3d falloff{0, 0, 1};
  /// It fades out towards this distance, as glTF recommends.
  double range = kInfinityOf<double>;
  /// Whether the edge fades evenly with the angle, and not by a smooth step in its cosine.
  bool fades_evenly = false;

  bool operator==(const PointLight&) const = default;
};

struct Sun {
  /// That the light travels, of any length.
  Vec3d direction{0, -1, 0};
  /// On a surface that faces it.
  Color irradiance{};
  /// Across its disk, in degrees, under 180.
  double angle = 0;

  bool operator==(const Sun&) const = default;
};

using Light = std::variant<PointLight, Sun>;

/// Moved and turned, but no brighter or wider.
inline Light transformed(Light light, const Transform& transform) {
  if (auto* point = std::get_if<PointLight>(&light)) point->position = transform.point(point->position);
  std::visit([&](auto& kind) { kind.direction = transform.vector(kind.direction); }, light);
  return light;
}

}  // namespace raywright
