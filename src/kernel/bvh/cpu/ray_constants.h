// What the box and triangle tests need of one ray, worked out once for each space that it enters.
#pragma once

#include "kernel/bvh/cpu/intersect.h"

namespace raywright::RW_ISA {

/// Where a ray finds its values in nodes and leaves.
struct alignas(16) RayLayout {
  /// By axis: how many floats into a BvhNode these start.
  std::array<uint8_t, 3> near_planes, far_planes;
  /// Ending with the direction's largest.
  std::array<uint8_t, 3> axes;
  uint8_t octant;
};

/// By the direction's largest axis, then by its octant.
inline constexpr auto kRayLayouts = [] {
  std::array<std::array<RayLayout, 8>, 3> layouts{};
  for (int z = 0; z < 3; ++z) {
    for (int octant = 0; octant < 8; ++octant) {
      RayLayout& layout = layouts[z][octant];
      layout.octant = static_cast<uint8_t>(octant);
      for (int i = 0; i < 3; ++i) {
        const int near_plane = 2 * i + (octant >> i & 1);
        layout.near_planes[i] = static_cast<uint8_t>(near_plane * kBvhWidth);
        layout.far_planes[i] = static_cast<uint8_t>((near_plane ^ 1) * kBvhWidth);
        layout.axes[i] = static_cast<uint8_t>(axes_ending_with(z)[i]);
      }
    }
  }
  return layouts;
}();

struct RayConstants {
  Float4 inverse, near_offset, far_offset;
  RayLayout layout;
  Float4 origin, shear;

  /// Returns false for a ray that is not finite or has no direction, and so must not be traced.
  bool set(const Ray& ray) {
    origin = Float4{ray.origin.x, ray.origin.y, ray.origin.z, ray.origin.z};
    const Float4 direction{ray.direction.x, ray.direction.y, ray.direction.z, ray.direction.z};
    const Int4 sign = reinterpret_cast<Int4>(direction) & INT32_MIN;
    // Floats with no sign compare as their bits do.
    const Int4 size = reinterpret_cast<Int4>(direction) ^ sign;
    const Int4 largest = greater(
        size, greater(Int4{size[1], size[2], size[0], size[0]}, Int4{size[2], size[0], size[1], size[1]}));
    const int z = std::countr_zero(sign_bits(size == largest));
    layout = kRayLayouts[z][sign_bits(sign) & 7];

    const Float4 floor = reinterpret_cast<Float4>(largest) * kLeastSlope;
    inverse = 1 / reinterpret_cast<Float4>(greater(size, reinterpret_cast<Int4>(floor)) | sign);
    const Float4 offset = -origin * inverse;
    const Float4 slack = reinterpret_cast<Float4>(reinterpret_cast<Int4>(offset) & INT32_MAX) * kOriginSlack;
    near_offset = offset - slack;
    far_offset = offset + slack;
    shear = -direction * inverse[z];
    // Only a finite number times zero is zero.
    return sign_bits((origin + shear + far_offset[z]) * 0 != 0) == 0;
  }

 private:
  static Int4 greater(Int4 a, Int4 b) { return a > b ? a : b; }
};

}  // namespace raywright::RW_ISA
