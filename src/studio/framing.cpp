#include "studio/framing.h"

#include <map>

#include "scene/placement.h"

namespace raywright {
namespace {

/// Across the picture's shorter side, in degrees: a short telephoto, which keeps parts looking square.
constexpr double kFieldOfView = 22;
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

/// The only mesh under a node, if there is just one.
std::optional<Placement> sole_mesh(const Node& node, const Placement& parent = {}) {
  const Placement placement = parent.of(node);
  if (node.children.size() == 1 && !placement.has_shape())
    return sole_mesh(*node.children.front(), placement);
  return node.children.empty() && std::holds_alternative<MeshPtr>(node.shape) ? std::optional(placement)
                                                                              : std::nullopt;
}

/// Of the faces that are turned towards a view, by their size in it, the share that has the commonest slant.
double blankness(const Placement& placement, ViewAngles view) {
  constexpr size_t kMostFaces = 50'000;
  const Mesh& mesh = *std::get<MeshPtr>(*placement.shape);
  const Vec3d towards_eye = Transform::euler_rotation({-view.elevation, view.azimuth, 0}).z;
  std::map<std::array<int64_t, 3>, double> slants;
  double total = 0;
  double signed_volume = 0;
  const auto corner = [&](size_t face, size_t i) {
    return placement.to_world.vector(mesh.positions[mesh.corners[mesh.face_start(face) + i]] -
                                     mesh.positions[mesh.corners[0]]);
  };
  const auto area_of = [&](size_t face) {
    return cross(corner(face, 1) - corner(face, 0), corner(face, 2) - corner(face, 0));
  };
  if (mesh.face_count() > kMostFaces) return 0;
  for (size_t face = 0; face < mesh.face_count(); ++face)
    signed_volume += dot(area_of(face), corner(face, 0));
  for (size_t face = 0; face < mesh.face_count(); ++face) {
    const Vec3d area = area_of(face) * std::copysign(1.0, signed_volume);
    if (!(dot(area, towards_eye) > 0)) continue;
    const Vec3d slant = normalize(area) * 16.0;
    slants[{std::llround(slant.x), std::llround(slant.y), std::llround(slant.z)}] += dot(area, towards_eye);
    total += dot(area, towards_eye);
  }
  return slants.empty()
             ? 0
             : std::ranges::max_element(slants, {}, [](const auto& entry) { return entry.second; })->second /
                   total;
}

}  // namespace

ViewAngles livelier_side(const Node& subject, ViewAngles view) {
  const std::optional<Placement> mesh = sole_mesh(subject);
  if (!mesh) return view;
  const double front = blankness(*mesh, view);
  const ViewAngles opposite{view.azimuth + 180, view.elevation};
  return front > 0.6 && blankness(*mesh, opposite) < front - 0.2 ? opposite : view;
}

ViewAngles natural_view(const Bounds3d& bounds) {
  const Vec3d size = bounds.size();
  const double flatness = smoothstep(0.45, 0.08, size.y / std::max({size.x, size.y, size.z}));
  return {size.z > 1.25 * size.x ? 55.0 : 35.0, mix(22.0, 38.0, flatness)};
}

Camera frame(const Reach& reach, ViewAngles angles, double aspect) {
  const Transform axes = Transform::euler_rotation({-angles.elevation, angles.azimuth, 0});
  const double half_height = std::tan(radians(kFieldOfView / 2)) / std::min(aspect, 1.0);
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

}  // namespace raywright
