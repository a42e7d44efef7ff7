// Loose triangles for the tests of BVHs and traversal.
#pragma once

#include <vector>

#include "compile/bvh.h"
#include "math/random.h"

namespace raywright {

/// In the cube from -1 to 1.
inline Vec3d random_point(Random& random) {
  return {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
}

struct TriangleSoup {
  std::vector<Vec3f> positions;
  std::vector<Triangle> triangles;

  /// Triangles up to about `size` across, in the cube from -1 to 1.
  static TriangleSoup scattered(int count, double size, uint64_t seed) {
    Random random(seed);
    TriangleSoup soup;
    for (int i = 0; i < count; ++i) {
      const Vec3d center = random_point(random);
      const Vec3d b = center + random_point(random) * size;
      soup.add(center, b, center + random_point(random) * size);
    }
    return soup;
  }

  void add(Vec3d a, Vec3d b, Vec3d c) {
    const auto first = static_cast<uint32_t>(positions.size());
    positions.insert(positions.end(), {to_float(a), to_float(b), to_float(c)});
    triangles.push_back({first, first + 1, first + 2});
  }

  /// One triangle for each power of `ratio` from 1e-12 to 1e12 along each axis: the deepest of BVHs.
  void add_progressions(double ratio) {
    for (int power = 0; std::pow(ratio, power) < 1e24; ++power) {
      const double s = 1e-12 * std::pow(ratio, power);
      add({s, 0, 0}, {s, s / 8, 0}, {s, 0, s / 8});
      add({0, s, 0}, {s / 8, s, 0}, {0, s, s / 8});
      add({0, 0, s}, {s / 8, 0, s}, {0, s / 8, s});
    }
  }

  TriangleSoup transformed(const Transform& transform) const {
    TriangleSoup soup = *this;
    for (Vec3f& position : soup.positions) position = to_float(transform.point(to_double(position)));
    return soup;
  }

  Vec3f corner(size_t triangle, int which) const { return positions[triangles[triangle][which]]; }
  BvhTriangles as_part(uint32_t part) const { return {positions, triangles, part}; }
};

}  // namespace raywright
