#include "studio/view_choice.h"

#include <map>

#include "scene/extent.h"
#include "scene/parts.h"
#include "scene/placement.h"
#include "scene/surface_samples.h"

namespace raywright {
namespace {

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
  const Vec3d towards_eye = view.axes().z;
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

/// The entropy, in bits, of the colours that are turned towards a view.
double colorfulness(std::span<const SurfaceSample> samples, ViewAngles view) {
  const Vec3d towards_eye = view.axes().z;
  std::map<std::array<int, 3>, double> colors;
  double total = 0, entropy = 0;
  for (const SurfaceSample& sample : samples) {
    const double seen = sample.area * dot(sample.normal, towards_eye);
    if (!(seen > 0)) continue;
    const auto level = [&](int i) {
      return static_cast<int>(4 * std::sqrt(std::clamp(sample.albedo[i], 0.0F, 0.99F)));
    };
    colors[{level(0), level(1), level(2)}] += seen;
    total += seen;
  }
  for (const auto& [color, seen] : colors) entropy -= seen / total * std::log2(seen / total);
  return entropy;
}

/// Figures, animals and vehicles are alike on the left and the right, and modellers spend most faces on their
/// fronts.
bool faces_away(std::span<const SurfaceSample> samples) {
  Bounds3d box;
  double all = 0, to_right = 0, near = 0, far = 0;
  for (const SurfaceSample& sample : samples) {
    if (sample.faces > 0) box.extend(sample.position);
  }
  for (const SurfaceSample& sample : samples) {
    const Vec3d place = (sample.position - box.center()) / box.size();
    all += sample.faces;
    to_right += std::abs(place.x) > 0.1 ? std::copysign(sample.faces, place.x) : 0;
    near += place.z > 0.2 ? sample.faces : 0;
    far += place.z < -0.2 ? sample.faces : 0;
  }
  return all > 400 && box.size().z > 0.15 * max_component(box.size()) && std::abs(to_right) < 0.03 * all &&
         far > 1.4 * near;
}

/// The azimuth of the front, if the parts that are named for it lie clearly to one side.
std::optional<double> named_front(const NodePtr& subject) {
  const std::vector<std::string> names = part_names(*subject);
  const auto bounds_of = [&](const std::vector<std::string>& patterns) {
    const bool any =
        std::ranges::any_of(names, [&](const std::string& name) { return matches_any(name, patterns); });
    return any ? BoundsCache().of(*only_parts(subject, patterns)) : Bounds3d{};
  };
  const Bounds3d front = bounds_of({"*front*", "*headlight*", "*headlamp*"});
  if (front.empty()) return std::nullopt;
  const Bounds3d rear = bounds_of({"*rear*", "*back*", "*taillight*"}), whole = BoundsCache().of(*subject);
  const Vec3d ahead = front.center() - (rear.empty() ? whole : rear).center();
  const int axis = max_axis(abs(ahead));
  if (axis == 1 || std::abs(ahead[axis]) < whole.size()[axis] / 5) return std::nullopt;
  return axis == 0 ? std::copysign(90.0, ahead.x) : ahead.z > 0 ? 0 : 180;
}

}  // namespace

ViewAngles best_side(const NodePtr& subject, ViewAngles view, bool may_be_a_figure) {
  constexpr size_t kSamples = 4096;
  // From one side, the longer of the two faces that show is the other one.
  if (const std::optional<double> front = named_front(subject))
    return {*front + (std::abs(*front) == 90 ? 90 - view.azimuth : view.azimuth), view.elevation};
  const ViewAngles opposite{view.azimuth + 180, view.elevation};
  const std::vector<SurfaceSample> samples = sample_surface(*subject, kSamples);
  const double gain = colorfulness(samples, opposite) - colorfulness(samples, view);
  if (std::abs(gain) > 0.8) return gain > 0 ? opposite : view;
  if (may_be_a_figure && faces_away(samples)) return opposite;
  const std::optional<Placement> mesh = sole_mesh(*subject);
  const double front = mesh ? blankness(*mesh, view) : 0;
  return front > 0.6 && blankness(*mesh, opposite) < front - 0.2 ? opposite : view;
}

ViewAngles natural_view(const Bounds3d& bounds) {
  const Vec3d size = bounds.size();
  const double flatness = smoothstep(0.45, 0.08, size.y / std::max({size.x, size.y, size.z}));
  return {size.z > 1.25 * size.x ? 55.0 : 35.0, mix(kUsualElevation, 38.0, flatness)};
}

ViewAngles facing(ViewAngles view, Vec3d direction) {
  if (std::abs(direction.y) > 0.7) return {view.azimuth, std::copysign(40.0, direction.y)};
  const double azimuth = std::atan2(direction.x, direction.z) / radians(1);
  return {azimuth + std::copysign(25.0, std::remainder(view.azimuth - azimuth, 360)),
          std::min(view.elevation, 25.0)};
}

}  // namespace raywright
