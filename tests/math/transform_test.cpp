#include "math/transform.h"

#include <gtest/gtest.h>

namespace raywright {
namespace {

TEST(Transform, QuarterTurnsAreExactAndRightHanded) {
  EXPECT_EQ(Transform::rotation({0, 0, 1}, 90).vector({1, 0, 0}), (Vec3d{0, 1, 0}));
  EXPECT_EQ(Transform::rotation({1, 0, 0}, -90).vector({0, 0, 1}), (Vec3d{0, 1, 0}));
}

TEST(Transform, EulerRotationTurnsAboutXFirst) {
  EXPECT_EQ(Transform::euler_rotation({90, 90, 0}).vector({0, 1, 0}), (Vec3d{1, 0, 0}));
}

TEST(Transform, InverseUndoesAMirroredShear) {
  const Transform transform = Transform::translation({3, -2, 7}) * Transform::scaling({-2, 1, 0.25}) *
                              Transform::rotation({1, 2, 3}, 37);
  const Vec3d point{0.3, -1.5, 4};
  EXPECT_LT(length(transform.inverse().point(transform.point(point)) - point), 1e-14);
  EXPECT_NEAR(transform.determinant(), -0.5, 1e-15);
}

}  // namespace
}  // namespace raywright
