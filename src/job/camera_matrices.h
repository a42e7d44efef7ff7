// A camera as OpenCV describes one: x runs right, y down and z ahead, and pixels' centres are at whole
// numbers.
#pragma once

#include <array>

#include "render/camera_rays.h"
#include "scene/camera.h"

namespace raywright {

/// In rows.
struct CameraMatrices {
  std::array<std::array<double, 3>, 3> intrinsics;
  std::array<std::array<double, 4>, 4> world_to_camera;
  /// If so, the intrinsics multiply (x, y, 1), and not (x, y, z).
  bool is_orthographic;
};

/// Its picture has that size, and lies at `corner` in the whole.
CameraMatrices matrices_of(const Camera& camera, Size size, Pixel corner);

}  // namespace raywright
