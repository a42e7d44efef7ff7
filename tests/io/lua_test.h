// What the tests of Lua scenes share: running a text as a scene, and seeing what came of it.
#pragma once

#include "io/model_test.h"
#include "scene/placement.h"

namespace raywright {

/// A script, and what its error must say.
using Refusals = std::initializer_list<std::pair<const char*, const char*>>;

class LuaTest : public ModelTest {
 protected:
  LuaTest() {
    options_.print = [this](const std::string& line) { printed_.push_back(line); };
  }

  /// `name` starts from the scene's folder.
  void save(const std::filesystem::path& name, std::string_view bytes) const {
    create_directories((home_ / name).parent_path());
    std::ofstream(home_ / name, std::ios::binary) << bytes;
  }

  std::vector<Scene> run_all(std::string_view script) {
    warnings_.clear();
    printed_.clear();
    save("scene.lua", script);
    return load_scenes(home_ / "scene.lua", options_);
  }

  Scene run(std::string_view script) { return run_all(script).at(0); }
  Scene scene_of(const std::string& contents) { return run("return rw.scene{ " + contents + " }"); }

  std::vector<std::string> output_of(const std::string& statements) {
    run(statements + "\nreturn rw.scene{}");
    return printed_;
  }

  std::string fault_in(std::string_view script) {
    try {
      run(script);
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  /// Each script stands on the second line, which the error must name too.
  void expect_refusals(Refusals cases, const std::string& first_line = "") {
    for (const auto& [script, cause] : cases) {
      EXPECT_THAT(fault_in(first_line + "\n" + script), AllOf(HasSubstr("scene.lua:2: "), HasSubstr(cause)))
          << script;
    }
  }

  std::vector<std::string> printed_;
};

/// They point into the scene.
inline std::vector<Placement> placements_in(const Scene& scene) {
  std::vector<Placement> all;
  for_each_placement(*scene.root, [&](const Placement& placement) { all.push_back(placement); });
  return all;
}

inline testing::Matcher<Vec3d> is_near_point(Vec3d expected) {
  return testing::Truly([=](Vec3d point) { return length(point - expected) < 1e-12; });
}

inline constexpr std::string_view kTetrahedronObj =
    "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

}  // namespace raywright
