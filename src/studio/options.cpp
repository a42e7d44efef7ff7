#include "studio/options.h"

namespace raywright {

Scene with_given_camera(Scene scene, const StudioOptions& options) {
  if (!options.camera) return scene;
  scene.camera = options.camera;
  scene.up = options.up.value_or(scene.up);
  return scene;
}

Transform upright(Axis up) {
  switch (up) {
    case Axis::kX: return Transform::rotation({0, 0, 1}, 90);
    case Axis::kZ: return Transform::rotation({1, 0, 0}, -90);
    default: return {};
  }
}

Transform pose_on_stage(const Scene& scene, const StudioOptions& options) {
  return upright(options.up.value_or(scene.up)) * Transform::euler_rotation(options.rotation);
}

PrintLayers print_layers(const Scene& scene, const StudioOptions& options) {
  if (!options.edits.layer_height) return {};
  const Transform pose = pose_on_stage(scene, options);
  const Vec3d up = upright(options.up.value_or(scene.up)).transposed({0, 1, 0});
  const Bounds3d box = BoundsCache().of(*scene.root);
  return {to_float(pose.vector(up) / *options.edits.layer_height),
          box.empty() ? Vec3d{} : pose.point(box.lower)};
}

}  // namespace raywright
