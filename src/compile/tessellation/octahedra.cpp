#include "compile/tessellation/octahedra.h"

#include "image/levels.h"

namespace raywright {

Mesh octahedra_of(const PointCloud& cloud) {
  // About as many as a picture has pixels on its subject.
  constexpr size_t kMostOctahedra = 1 << 19;
  // Its outline then has about the area of its sphere's.
  constexpr float kCornerReach = 1.3F;
  const size_t stride = cloud.points.size() / kMostOctahedra + 1;
  const float scale = kCornerReach * std::sqrt(static_cast<float>(stride));
  Mesh mesh;
  if (cloud.material) mesh.materials = {cloud.material};
  for (size_t i = 0; i < cloud.points.size(); i += stride) {
    const CloudPoint& point = cloud.points[i];
    const Rgba color = to_linear(point.color);
    const auto first = static_cast<uint32_t>(mesh.positions.size());
    for (int axis = 0; axis < 3; ++axis) {
      Vec3f arm;
      arm[axis] = point.radius;
      // As large as an opaque thing that would stop as many rays.
      if (!cloud.gaussians.empty()) arm = cloud.gaussians[i].axis(axis) * std::sqrt(2 * color.alpha);
      for (const float side : {-scale, scale}) {
        mesh.positions.push_back(cloud.origin + to_double(point.position + arm * side));
        mesh.normals.values.push_back(normalize(arm * side));
        if (cloud.has_colors) mesh.colors.values.push_back(color.color);
      }
    }
    for (uint32_t octant = 0; octant < 8; ++octant) {
      const uint32_t x = octant & 1, y = octant >> 1 & 1, z = octant >> 2;
      const bool is_odd = (x ^ y ^ z) != 0;
      mesh.corners.insert(mesh.corners.end(),
                          {first + x, first + (is_odd ? 2 + y : 4 + z), first + (is_odd ? 4 + z : 2 + y)});
    }
  }
  return mesh;
}

}  // namespace raywright
