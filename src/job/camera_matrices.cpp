#include "job/camera_matrices.h"

namespace raywright {

CameraMatrices matrices_of(const Camera& camera, Size size, Pixel corner) {
  const Frame<double> axes = camera_axes(camera);
  const auto row = [&](Vec3d axis) { return std::array{axis.x, axis.y, axis.z, -dot(axis, camera.from)}; };
  const double focal_length = size.height / view_height(camera);
  const Vec2d middle = place_straight_ahead(camera, size.width, size.height);
  return {{{{focal_length, 0, corner.x + middle.x - 0.5},
            {0, focal_length, corner.y + middle.y - 0.5},
            {0, 0, 1}}},
          {row(axes.x), row(-axes.y), row(-axes.z), {0, 0, 0, 1}},
          camera.height.has_value()};
}

}  // namespace raywright
