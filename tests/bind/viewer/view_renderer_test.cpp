#include "bind/viewer/view_renderer.h"

#include <gtest/gtest.h>

#include "bind/viewer/preview_scale.h"
#include "job/input.h"
#include "job/session.h"
#include "support/host_device.h"
#include "support/program.h"

namespace raywright {
namespace {

constexpr std::string_view kRollingBall = R"(
  return rw.animation{ seconds = 1, fps = 4, function(t)
    print(t)
    return rw.studio{ rw.sphere{ center = {t, 1, 0} }, rw.model{ "wedge.obj" } }
  end })";

class InTheViewRenderer : public testing::Test {
 protected:
  /// After a preview, as in the viewer.
  void expect_same_as_render(ViewRenderer& renderer, int frame = 0) {
    const bool moving = renderer.set_up(request_, frame).frames > 0;
    EXPECT_EQ(renderer.preview(0.5, {})->picture.subject.size.width, request_.size->width / 2);
    InputFile input(request_);
    Session command(request_, input.scenes.front(), moving ? Session::Kind::kFrames : Session::Kind::kStill);
    EXPECT_TRUE(renderer.encode(*renderer.finish({}), false) ==
                command.encoder().encode(command.render(frame), ImageFormat::kPng));
  }

  TempFolder folder_;
  Request request_{
      .input = folder_.write("wedge.obj", kWedgeObj), .size = Size{32, 24}, .quality = Quality::kDraft};
};

TEST_F(InTheViewRenderer, ASheetCanBeGivenUpAndEditsCanChange) {
  request_.views = {{0, 20}, {90, 20}};
  ViewRenderer renderer(request_);
  renderer.set_up(request_, 0);
  EXPECT_FALSE(renderer.finish({.cancelled = [] { return true; }}));
  expect_same_as_render(renderer);
  request_.studio.edits.section = Section{{1, 0, 0}};
  request_.draws_edges = true;
  expect_same_as_render(renderer);
}

TEST_F(InTheViewRenderer, EachViewIsWhatRenderMakesWhateverCameBefore) {
  ViewRenderer renderer(request_);
  StudioOptions& studio = request_.studio;
  const std::vector<std::function<void()>> changes{
      [] {},
      [&] {
        studio.orbit = {70, 10}, studio.pan = {0.2, 0, 0}, studio.zoom = 1.3;
      },
      [&] {
        studio.orbit = {70, -80};
      },
      [&] {
        studio.orbit = {-20, 0}, studio.look.color = Color{1, 0, 0}, studio.lighting = "sunset";
      },
      [&] {
        request_.size = {24, 32}, request_.background = {Background::Kind::kColor, {0, 0, 0.3F}};
      },
      [&] {
        request_.environment =
            folder_.write("sky.pfm", encode_image(Image<Rgba>({2, 1}, {{1, 2, 3}}), ImageFormat::kPfm));
      },
      [&] {
        request_.environment.reset(), studio.look.material = "glass", request_.quality = Quality::kGood;
      },
  };
  for (size_t i = 0; i < changes.size(); ++i) {
    SCOPED_TRACE(i);
    changes[i]();
    expect_same_as_render(renderer);
  }
}

TEST_F(InTheViewRenderer, SoIsEachMethodOnAFrameOfAnAnimation) {
  request_.input = folder_.write("ball.lua", kRollingBall);
  request_.patches = 50;
  request_.raw = true;
  request_.bounces = 2;
  ViewRenderer renderer(request_);
  for (int method = 0; method <= static_cast<int>(MethodKind::kWireframe); ++method) {
    SCOPED_TRACE(method);
    request_.method = static_cast<MethodKind>(method);
    request_.studio.orbit.azimuth += 25;
    expect_same_as_render(renderer, method % 4);
  }
}

TEST_F(InTheViewRenderer, SoIsEachOnADevice) {
  request_.device = test_device;
  ViewRenderer renderer(request_);
  for (const MethodKind method :
       {MethodKind::kPath, MethodKind::kWhitted, MethodKind::kRaycast, MethodKind::kPath}) {
    SCOPED_TRACE(static_cast<int>(method));
    request_.method = method;
    request_.studio.orbit.azimuth += 25;
    expect_same_as_render(renderer);
  }
  request_.samples = kMaxSamples;
  request_.size = {4, 4};
  renderer.set_up(request_, 0);
  std::atomic<int> looks = 0;
  EXPECT_FALSE(renderer.finish({.cancelled = [&] { return ++looks > 3; }}));
}

TEST_F(InTheViewRenderer, AMovingCameraReadsAndRunsNothing) {
  int events = 0;
  request_.input = folder_.write("ball.lua", kRollingBall);
  request_.load.print = [&](const std::string&) { ++events; };
  request_.load.on_read = [&](const std::filesystem::path&) { ++events; };
  ViewRenderer renderer(request_);
  renderer.set_up(request_, 2);
  EXPECT_GT(std::exchange(events, 0), 2);
  request_.studio.orbit = {30, 0};
  renderer.set_up(request_, 2);
  renderer.preview(1, {});
  EXPECT_EQ(events, 0);
}

TEST_F(InTheViewRenderer, AnEndlessRenderIsGivenUpAndLeavesNoTrace) {
  ViewRenderer renderer(request_);
  for (const MethodKind method :
       {MethodKind::kPath, MethodKind::kLight, MethodKind::kPhoton, MethodKind::kRadiosity}) {
    Request endless = request_;
    endless.method = method;
    endless.samples = kMaxSamples;
    renderer.set_up(endless, 0);
    std::atomic<int> looks = 0;
    EXPECT_FALSE(renderer.finish({.cancelled = [&] { return ++looks > 3; }}));
  }
  expect_same_as_render(renderer);
}

TEST(PreviewScale, SettlesOnTheSizeThatCanBeAfforded) {
  constexpr Size kFull{1280, 720};
  for (const double affordable : {0.1, 0.4, 3.0}) {
    PreviewScale pace;
    for (int preview = 0; preview < 12; ++preview) {
      const double scale = pace.scale_for(kFull);
      pace.learn({static_cast<int>(kFull.width * scale), static_cast<int>(kFull.height * scale)},
                 PreviewScale::kSeconds * square(scale / affordable));
    }
    EXPECT_NEAR(pace.scale_for(kFull) / std::min(affordable, 1.0), 1, 0.1);
  }
}

}  // namespace
}  // namespace raywright
