#include "scene/camera.h"

#include <array>

namespace raywright {

Camera zoomed(Camera camera, double factor) {
  if (camera.height) *camera.height /= factor;
  camera.fov = 2 * std::atan(std::tan(radians(camera.fov / 2)) / factor) / radians(1);
  return camera;
}

Camera spanning_height(const Camera& camera, double aspect) {
  if (camera.span == Camera::Span::kHeight) return camera;
  const std::array heights{1.0, aspect, std::min(aspect, 1.0), std::max(aspect, 1.0),
                           std::hypot(aspect, 1.0)};
  Camera result = zoomed(camera, heights[static_cast<size_t>(camera.span)]);
  result.span = Camera::Span::kHeight;
  return result;
}

CameraMotion motion_between(const Camera& start, const Camera& end, double reach) {
  const Frame<double> own = camera_axes(start), other = camera_axes(end);
  if (start.from == end.from && own == other) return {};
  const Frame<double> turned{own.to_local(other.x), own.to_local(other.y), own.to_local(other.z)};
  return {own.to_local(end.from - start.from + (own.z - other.z) * reach),
          Turn::from_to({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, turned), reach};
}

}  // namespace raywright
