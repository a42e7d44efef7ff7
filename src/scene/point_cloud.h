// The points of a scan, as small spheres; or Gaussian splats.
#pragma once

#include "scene/mesh.h"

namespace raywright {

struct CloudPoint {
  Vec3f position;
  /// Of its sphere, or of one around its Gaussian.
  float radius;
  /// The alpha is a Gaussian's, at its middle.
  Rgba8 color;

  bool operator==(const CloudPoint&) const = default;
};

struct Gaussian {
  /// How many standard deviations it reaches.
  static constexpr float kReach = 3;

  /// Perpendicular, and each as long as the inverse of the standard deviation along it. The last is the
  /// longest.
  std::array<Vec3f, 3> inverse_axes;

  RW_KERNEL Vec3f axis(int number) const {
    return inverse_axes[number] / dot(inverse_axes[number], inverse_axes[number]);
  }
  bool operator==(const Gaussian&) const = default;
};

struct PointCloud {
  /// So many points that follow one another lie close together, and are traced as one shape.
  static constexpr size_t kRunLength = 16;

  /// Positions and `boxes` are from here, so that floats hold a survey's coordinates.
  Vec3d origin{};
  std::vector<CloudPoint> points{};
  /// One for each point, or none.
  std::vector<Gaussian> gaussians{};
  bool has_colors = false;
  /// If null, it inherits one.
  MaterialPtr material{};
  /// Around each run, and around all.
  std::vector<Bounds3f> boxes{};
  Bounds3d bounds{};

  template <typename T>
  static std::span<const T> run_of(const std::vector<T>& values, size_t run) {
    const std::span<const T> rest = std::span(values).subspan(std::min(run * kRunLength, values.size()));
    return rest.first(std::min(kRunLength, rest.size()));
  }

  /// As in extent.h, or `floor` if that is greater.
  double reach(Vec3d direction, double floor) const;
  /// With just the points that are marked.
  PointCloud only(const std::vector<bool>& marked) const;

  bool operator==(const PointCloud&) const = default;
};

/// Of a mesh's positions, with their colours and alphas, and its first material. Those that are not usable
/// are left out. Without Gaussians, the spheres are about large enough to close the surface that they were
/// taken from.
PointCloud point_cloud_of(const Mesh& vertices, std::span<const Gaussian> gaussians = {});

}  // namespace raywright
