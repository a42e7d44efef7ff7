#include "scene/mesh_reach.h"

#include <gtest/gtest.h>

#include "math/scalar.h"

namespace raywright {
namespace {

TEST(MeshReach, IsThatOfTheFarthestPositionInUse) {
  // A spiral of many blocks, in which every fourth position is far off and unused.
  Mesh mesh;
  for (uint32_t i = 0; i < 100'000; ++i) {
    const double t = i * 1e-3;
    mesh.positions.push_back(Vec3d{std::cos(t), std::sin(1.3 * t), std::sin(0.1 * t)} *
                             (i % 4 == 3 ? 50.0 : 1.0));
    if (i % 4 != 3) mesh.corners.push_back(i);
  }
  const MeshReach reach(mesh);
  for (int i = 0; i < 20; ++i) {
    const Vec3d direction{std::cos(i), std::sin(2 * i), i % 3 - 1.0};
    double farthest = -kInfinityOf<double>;
    for (const uint32_t corner : mesh.corners)
      farthest = std::max(farthest, dot(mesh.positions[corner], direction));
    EXPECT_EQ(reach.along(direction, -9), farthest);
    EXPECT_EQ(reach.along(direction, 9), 9);
  }
  EXPECT_EQ(reach.bounds().upper.x, 1);
}

}  // namespace
}  // namespace raywright
