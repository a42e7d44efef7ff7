#include "io/interchange/camera.h"

#include <fmt/core.h>

#include "scene/camera_path.h"

namespace raywright::interchange {
namespace {

Camera posed_camera(const Transform& to_world) {
  const Frame<double> axes = axes_of(to_world);
  Camera camera{
      .from = to_world.origin, .to = to_world.origin + axes.z * (1 + length(to_world.origin)), .up = axes.y};
  const Vec3d right = camera_axes(camera).x;
  camera.is_mirrored = dot(right, axes.x) < 0;
  // A level camera goes round the scene's own upright.
  double best = 0.01;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(right[axis]) > 1e-5 || std::abs(axes.y[axis]) <= best) continue;
    best = std::abs(axes.y[axis]);
    camera.up = {};
    camera.up[axis] = std::copysign(1.0, axes.y[axis]);
  }
  return camera;
}

/// A few points of some of the shapes, however many there are.
void sample_points(const Node& node, const Transform& parent, size_t most, std::vector<Vec3d>& points) {
  const Transform to_world = parent * node.transform;
  if (const auto* mesh = std::get_if<MeshPtr>(&node.shape)) {
    const size_t faces = (*mesh)->face_count(), count = std::min({faces, most, size_t{16}});
    for (size_t i = 0; i < count; ++i)
      points.push_back(to_world.point((*mesh)->bounds_of(i * faces / count).center()));
  } else if (const auto* curve = std::get_if<Shared<Curve>>(&node.shape)) {
    points.push_back(to_world.point((*curve)->controls.front().point));
  } else if (node.children.empty()) {
    points.push_back(to_world.origin);
  }
  const size_t count = std::min(node.children.size(), most);
  for (size_t i = 0; i < count; ++i)
    sample_points(*node.children[i * node.children.size() / count], to_world, most / count, points);
}

/// The median depth of what is in view.
std::optional<double> subject_distance(const Camera& camera, double aspect, const Node& root) {
  constexpr size_t kMostPoints = 4096;
  std::vector<Vec3d> points;
  sample_points(root, {}, kMostPoints, points);
  const Frame<double> axes = camera_axes(camera);
  const double half = view_height(spanning_height(camera, aspect)) / 2;
  std::vector<double> ahead, seen;
  for (const Vec3d point : points) {
    const Vec3d own = axes.to_local(point - camera.from);
    if (!(-own.z > 0x1p-24 * length(camera.from))) continue;
    ahead.push_back(-own.z);
    if (std::max(std::abs(own.x) / aspect, std::abs(own.y)) < half * (camera.height ? 1 : -own.z))
      seen.push_back(-own.z);
  }
  if (seen.empty()) seen = std::move(ahead);
  if (seen.empty()) return std::nullopt;
  std::ranges::nth_element(seen, seen.begin() + std::ssize(seen) / 2);
  return seen[seen.size() / 2];
}

}  // namespace

const Transform& checked(const Transform& transform) {
  constexpr double kMostScale = 1e12;
  const double scale = length(transform.x) + length(transform.y) + length(transform.z);
  if (!(scale <= kMostScale && length(transform.origin) <= kMaxCoordinate))
    throw Error(fmt::format("a transform scales by more than {}, or moves by more than {}", kMostScale,
                            kMaxCoordinate));
  return transform;
}

Frame<double> axes_of(const Transform& transform) {
  const Vec3d z = normalize(transform.z), x = normalize(cross(transform.y, z));
  if (!is_finite(x) || !is_finite(transform.inverse().origin)) throw Error("its transform flattens space");
  return {dot(x, transform.x) < 0 ? -x : x, cross(z, x), z};
}

Transform look_at(Vec3d from, Vec3d to, Vec3d up) {
  if (from == to || up == Vec3d{} || are_parallel(to - from, up))
    throw Error("it looks at its own place, or along what is to be up");
  const Vec3d z = normalize(to - from), x = normalize(cross(up, z));
  return {x, cross(z, x), z, from};
}

void set_camera(const FileCamera& source, const FileFilm& film, const Place& place, Importer& importer,
                Scene& scene) {
  const Transform& to_world = source.to_world;
  Camera camera = place.naming([&] { return posed_camera(checked(to_world)); });
  const double depth = length(to_world.z), aspect = film.size.aspect();
  const double scale = length(to_world.y) / (source.is_orthographic ? 1 : depth);
  if (std::abs(source.aspect.value_or(aspect) * length(to_world.x) / length(to_world.y) / aspect - 1) > 0.01)
    importer.approximate(place, "a camera whose pixels are not square", "by one whose pixels are");
  camera.span = source.span;
  if (source.is_orthographic) {
    camera.height = source.extent * scale;
  } else {
    camera.fov = 2 * std::atan(source.extent * scale / 2) / radians(1);
  }
  if (film.crop != film.size || source.center != Vec2d{}) {
    camera = spanning_height(camera, aspect);
    const double pixel = view_height(camera) / film.size.height;
    const Vec2d middle{film.left + (film.crop.width - film.size.width) / 2.0,
                       (film.size.height - film.crop.height) / 2.0 - film.top};
    camera.shift = (source.center * (scale / pixel) + middle) * (1.0 / film.crop.height);
    camera = zoomed(camera, 1.0 * film.size.height / film.crop.height);
  }
  camera.aperture = 2 * source.lens_radius * length(to_world.y);
  if (camera.aperture > 0) camera.focus = source.focus * depth;
  camera.near = source.near * depth;
  camera.far = source.far * depth;
  if (!(view_height(camera) > 1e-12 && camera.fov < 180 &&
        std::abs(camera.shift.x) + std::abs(camera.shift.y) < kMaxFilmSide))
    place.fail("the camera's view is too narrow, too wide or too far to one side");
  if (source.to_world_later != to_world)
    camera.motion =
        motion_between(camera, place.naming([&] { return posed_camera(checked(source.to_world_later)); }));
  if (const std::optional<double> distance = subject_distance(camera, film.crop.aspect(), *scene.root))
    camera.to = camera.from + normalize(to_world.z) * *distance;
  scene.camera = camera;
  scene.size = film.crop;
}

}  // namespace raywright::interchange
