// What the tests of pbrt's and Mitsuba's scenes share.
#pragma once

#include "io/lua_test.h"
#include "support/rendering.h"

namespace raywright {

class SceneFileTest : public LuaTest {
 protected:
  /// Raw, at the file's own size and depth.
  Picture picture_of(const std::string& name, const std::string& text, int samples = 256) {
    return Session({.samples = samples, .raw = true}, load(name, text), Session::Kind::kStill).render(0);
  }

  static Color color_at(const Picture& picture, int x, int y) { return picture.subject.at(x, y).color; }
};

inline testing::Matcher<Vec3d> is_about(Vec3d expected, double error = 0.005) {
  return testing::Truly([=](Vec3d found) { return max_component(abs(found - expected)) <= error; });
}

}  // namespace raywright
