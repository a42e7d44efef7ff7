#include "scene/camera_path.h"

#include <gmock/gmock.h>

#include "support/error_message.h"

namespace raywright {
namespace {

TEST(CameraPath, StraightLegsTakeTimeByTheirLength) {
  const CameraPath path({{0, 0, 0}, {1, 0, 0}, {1, 3, 0}}, {{0, 0, 9}, {2, 0, 9}, {8, 0, 9}}, true);
  EXPECT_LT(length(path.at(0.125).from - Vec3d{0.5, 0, 0}), 1e-12);
  EXPECT_LT(length(path.at(0.5).from - Vec3d{1, 1, 0}), 1e-12);
  EXPECT_LT(length(path.at(0.5).to - Vec3d{4, 0, 9}), 1e-12);
  EXPECT_LT(length(path.at(7).from - Vec3d{1, 3, 0}), 1e-12);
}

TEST(CameraPath, ASmoothLoopPassesItsPointsAtAnEvenSpeedWithNoCorner) {
  constexpr int kSteps = 400;
  const std::vector<Vec3d> points{{5, 0, 0}, {4, 1, 2}, {-6, 3, 4}, {0, 0, -3}, {5, 0, 0}};
  const CameraPath path(points, {{0, -5, 0}}, false);
  ASSERT_TRUE(path.is_loop());
  const auto place = [&](int i) { return path.at(i % kSteps / static_cast<double>(kSteps)).from; };
  const double stride = length(place(1) - place(0));
  std::vector<double> nearest(points.size(), 1e9);
  for (int i = 0; i < kSteps; ++i) {
    const Vec3d step = place(i + 1) - place(i), next = place(i + 2) - place(i + 1);
    EXPECT_NEAR(length(step) / stride, 1, 0.01) << i;
    EXPECT_GT(dot(normalize(step), normalize(next)), 0.95) << i;
    for (size_t k = 0; k < points.size(); ++k)
      nearest[k] = std::min(nearest[k], length(place(i) - points[k]));
  }
  EXPECT_THAT(nearest, testing::Each(testing::Lt(0.51 * stride)));
}

Vec3d top_of(const CameraPath::Sight& sight) {
  const Vec3d view = sight.to - sight.from;
  return normalize(cross(cross(view, sight.top.value_or(usable_up(view, {0, 1, 0}))), view));
}

TEST(CameraPath, OverOrUnderItsTargetTheCameraRollsGentlyAndEndsUpright) {
  constexpr int kFrames = 120;
  for (const Vec3d summit : {Vec3d{0, 4, 0}, Vec3d{0, -4, 0}, Vec3d{0.01, 4, 0.02}, Vec3d{-0.3, 4, 0.3}}) {
    const CameraPath over({{3, 0, 3}, summit, {-3, 0, -3}}, {{}}, false),
        onto({{3, 0, 3}, summit}, {{}}, true);
    for (int i = 0; i < kFrames; ++i) {
      const double share = i / double{kFrames}, next = (i + 1) / double{kFrames};
      EXPECT_GT(dot(top_of(over.at(share)), top_of(over.at(next))), std::cos(radians(9))) << i;
      if (summit.x == 0) {
        EXPECT_GT(dot(top_of(onto.at(share)), top_of(onto.at(next))), std::cos(radians(2))) << i;
      }
    }
    EXPECT_FALSE(over.at(0.1).top || over.at(0.9).top);
  }
}

TEST(CameraPath, CirclingHighAboveItStaysUpright) {
  const CameraPath path({{1, 5, 0}, {0, 5, 1}, {-1, 5, 0}, {0, 5, -1}, {1, 5, 0}}, {{}}, false);
  for (const double share : {0.0, 0.1, 0.3, 0.97}) {
    const CameraPath::Sight sight = path.at(share);
    EXPECT_GT(dot(top_of(sight), top_of({sight.from, sight.to})), std::cos(radians(1))) << share;
  }
}

TEST(CameraPath, ItMayOnlyTurnButMustSeeSomething) {
  EXPECT_EQ(CameraPath({{}, {}}, {{0, 0, 1}, {4, 0, 1}}, true).at(0.5).to, (Vec3d{2, 0, 1}));
  EXPECT_THAT(error_message([] {
                CameraPath({{}, {1, 0, 0}, {2, 0, 0}}, {{}, {}}, true);
              }),
              testing::HasSubstr("one for each"));
  EXPECT_THAT(error_message([] {
                CameraPath({{}, {1, 0, 0}}, {{}}, true).at(0);
              }),
              testing::HasSubstr("runs through"));
}

}  // namespace
}  // namespace raywright
