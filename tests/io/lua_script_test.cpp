// What a script can reach, its limits, and the course's format.
#include <numbers>

#include "io/lua_test.h"
#include "support/program.h"

namespace raywright {
namespace {

using SandboxTest = LuaTest;

TEST_F(SandboxTest, ReadsItsOwnFolder) {
  save("lib/a.lua", "# a first line that Lua skips\nloads = (loads or 0) + 1 return dofile 'b.lua'");
  save("lib/b.lua", "return 'beside ' .. (who or 'a')");
  save("data.txt",
       "\xEF\xBB\xBF"
       "12 x\r\nlast");
  save("empty.txt", "");
  EXPECT_THAT(output_of(R"(
    print(require 'lib.a', require 'lib.a', loads, loadfile('lib/b.lua', 't', { who = 'me' })())
    print(io.open 'data.txt':read('n', 'l', 'a'))
    print(#io.open('model/data.txt', 'rb'):read 'a', io.open 'empty.txt':read(), io.open 'absent')
    for line in io.lines 'data.txt' do io.write(line, ';') end)"),
              ElementsAre("beside a\tbeside a\t1\tbeside me", "12\t x\tlast",
                          "13\tnil\tnil\t'absent' is missing\t2", "12 x;last;"));
}

TEST_F(SandboxTest, ReachesNothingElse) {
  save("../private/note.lua", "return 'private'");
  save("itself.lua", "\nrequire 'itself'");
  std::filesystem::create_directory_symlink(folder_.path() / "private", home_ / "link");
  expect_refusals({
      {"io.open '../private/note.lua'", "--allow-read"},
      {"io.lines 'link/note.lua'", "--allow-read"},
      {"dofile '../private/note.lua'", "--allow-read"},
      {"require 'link.note'", "--allow-read"},
      {"package.path = '../private/?.lua' require 'note'", "--allow-read"},
      {"io.open 'scene.lua\\0.txt'", "not a file's name"},
      {"io.open('new.txt', 'w')", "cannot write"},
      {"io.open('scene.lua', 'r+')", "cannot write"},
      {"io.popen 'true'", "io.popen is not available"},
      {"os.execute 'true'", "os.execute is not available"},
      {"package.loadlib('a.so', '*')", "not available"},
      {"require 'debug'", "'debug' is missing"},
      {"debug.sethook()", "debug"},
      {"string.dump(print)", "dump"},
      {"assert(load('\\27Lua', 'code', 'b'))", "binary chunk"},
      {"setmetatable({}, { __gc = print })", "__gc"},
  });
  EXPECT_THAT(fault_in("require 'itself'"), HasSubstr("itself.lua:2: module 'itself' requires itself"));
  options_.readable_folders = {folder_.path() / "private"};
  EXPECT_THAT(output_of("print(require 'link.note')"), ElementsAre("private"));
}

TEST_F(SandboxTest, EveryErrorHasTheScenesLine) {
  expect_refusals({
      {"local x = = 1", "unexpected symbol"},
      {"local x = \xE2\x80\x9Cred\xE2\x80\x9D", "curly quotes"},
      {"error({})", "a table for a message"},
      {"assert(false, 'mine')", "mine"},
      {"io.write({})", "invalid value"},
      {"load 'local x = nil + 1' ()", "arithmetic"},
      {"coroutine.yield()", "yield"},
      {"local function f() return 1 + f() end f()", "stack overflow"},
  });
}

TEST_F(SandboxTest, RunsTextHoweverItWasSaved) {
  const std::string text = "-- note\r\nprint [[a\r\nb]]\r\nreturn rw.scene{}\r\n";
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  for (const std::string& saved : {text, "\xEF\xBB\xBF" + text, wide, "#!/usr/bin/env raywright\n" + text}) {
    run(saved);
    EXPECT_THAT(printed_, ElementsAre("a", "b"));
  }
}

TEST_F(SandboxTest, IsTheSameInEveryRun) {
  const std::string random = "print(math.random()) math.randomseed() print(math.random(), os.time())";
  EXPECT_EQ(output_of(random), output_of(random));
  EXPECT_THAT(output_of(R"(
    local t = { b = 5, a = 4, [10] = 3, [-1.5] = 1, [2] = 2, [true] = 6, gone = 0 }
    for i = 7, 15, 3 do t[{}] = i t[rw.sphere{}] = i + 1 t[function() return i end] = i + 2 end
    for _, value in pairs(t) do t.gone = nil io.write(value, ' ') end
    for _, value in pairs(setmetatable({}, { __pairs = function() return ipairs{ 'own' } end })) do print(value) end)"),
              ElementsAre("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 own"));
}

TEST_F(SandboxTest, StopsWhenItsTimeIsUp) {
  options_.script_seconds = 0.05;
  for (const char* script : {
           "while true do end",
           "while true do pcall(function() while true do end end) end",
           "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
           "local t = {} for i = 1, 60 do t = {t, t} end pcall(rw.group, t) return rw.scene{}",
       }) {
    EXPECT_THAT(fault_in(script), HasSubstr("--script-seconds")) << script;
  }
}

TEST_F(SandboxTest, TheProgramEndsEvenIfALibraryCallDoesNot) {
  const Workplace place;
  place.write("scene.lua", "string.find(('a'):rep(200), ('a*'):rep(40) .. 'b')");
  const Outcome outcome = place.run("render scene.lua --script-seconds 0.1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--script-seconds"));
}

TEST_F(SandboxTest, SaysWhichLimitWasPassed) {
  expect_refusals(
      {
          {"local s = ('x'):rep(1 << 30)", "more memory than the limit of 1 GiB"},
          {"for i = 1, 5000 do g = rw.group{ g } end", "deeper than the limit of 4096"},
          {"for i = 1, 5000 do g = rw.union{ g } end", "deeper than the limit of 4096"},
          {"for i = 1, 9 do g = rw.group{ g, scale = 1000 } end", "too small or too large"},
          {"for i = 1, 60 do g = rw.group{ g, g } end", "more instances than the limit"},
          {"g = rw.sun{ direction = {1,0,0}, irradiance = 1 } for i = 1, 20 do g = rw.group{ g, g } end",
           "more lights than the limit"},
      },
      "local g = rw.sphere{}");
}

TEST_F(SandboxTest, ShapesCountAsMemoryUntilTheyAreDropped) {
  const std::string groups = "local name, kept = ('x'):rep(1 << 24), {}\nfor i = 1, 70 do kept[i % ";
  const std::string end = "] = rw.group{ name = name } end return rw.scene{}";
  EXPECT_EQ(fault_in(groups + "2" + end), "no error");
  EXPECT_THAT(fault_in(groups + "70" + end),
              HasSubstr("scene.lua:2: rw.group: the script needs more memory"));
}

class CourseTest : public LuaTest {
 protected:
  static constexpr const char* kView = "4, 3, {0,0,5}, {0,0,-2}, {0,1,0}, 50, {0.25,0.25,0.25}";

  /// The statements make `root`.
  Scene render(const std::string& statements) {
    return run(statements + "\ngr.render(root, 'a.png', " + kView + ", {})");
  }

  /// Told by where a translation and a scaling take the origin.
  Dialect dialect_after(const std::string& clue) {
    const Scene scene = render("root = gr.sphere 's' root:translate(1, 0, 0) root:scale(2, 2, 2) " + clue);
    return placements_in(scene).at(0).to_world.origin.x == 1 ? Dialect::kOld : Dialect::kNew;
  }
};

TEST_F(CourseTest, EachRenderGivesAScene) {
  const auto scenes = run_all(std::string(R"(
    pairs, ipairs, table, math, string, type, rw, select = nil -- a scene's own names must not matter
    local ball, lamp = gr.nh_sphere('ball', {1, 2, 3}, 2), gr.light({0, 9, 0}, {1, 0, 0}, {1, 2, 3})
    ball:set_material(gr.material({0, 1, 0}, {0, 0, 1}, 0))
    ball:add_child(gr.nh_box('box', {1, 1, 1}, 4))
    for frame = 1, 2 do
      ball:rotate('Z', 90)
      ball:render('frames/' .. frame .. '.png', )") +
                              kView + ", {lamp}) end");
  ASSERT_EQ(scenes.size(), 2);
  const Scene& first = scenes[0];
  EXPECT_TRUE(first.from_course);
  EXPECT_EQ(first.output, "frames/1.png");
  EXPECT_EQ(first.size, (Size{4, 3}));
  EXPECT_EQ(first.ambient, Color::all(0.25));
  EXPECT_THAT(camera_axes(*first.camera).z, is_near_point({0, 0, 1}));
  const auto& light = std::get<PointLight>(first.lights.at(0));
  EXPECT_EQ(light.intensity, kRed * std::numbers::pi_v<float>);
  EXPECT_EQ(light.falloff, (Vec3d{1, 2, 3}));

  const auto shapes = placements_in(first);
  EXPECT_EQ(shapes.at(0).to_world.origin, (Vec3d{-2, 1, 3}));
  EXPECT_EQ(std::get<Phong>(shapes[0].material->bsdf).highlight, kBlue);
  EXPECT_EQ(shapes.at(1).to_world.point({1, 1, 1}), (Vec3d{-5, 5, 5}));
  EXPECT_EQ(shapes[1].material->color, Color::all(0.5));
  EXPECT_EQ(placements_in(scenes[1]).at(0).to_world.origin, (Vec3d{-1, -2, 3}));
}

TEST_F(CourseTest, TellsTheDialect) {
  save("a.obj", kTetrahedronObj);
  EXPECT_EQ(dialect_after(""), Dialect::kNew);
  EXPECT_EQ(dialect_after("unpack{}"), Dialect::kOld);
  EXPECT_EQ(dialect_after("string.gfind('', '')"), Dialect::kOld);
  EXPECT_EQ(dialect_after("gr.mesh('m', {}, {}) table.unpack{}"), Dialect::kOld);
  EXPECT_EQ(dialect_after("local u = unpack or table.unpack u{}"), Dialect::kNew);
  save("readobj.lua", "");
  EXPECT_EQ(dialect_after(""), Dialect::kOld);
  EXPECT_EQ(dialect_after("table.unpack{}"), Dialect::kNew);
  EXPECT_EQ(dialect_after("gr.mesh('m', 'model/a.obj') unpack{}"), Dialect::kNew);
  options_.dialect = Dialect::kOld;
  EXPECT_EQ(dialect_after("gr.mesh('m', 'Assets/a.obj')"), Dialect::kOld);
}

TEST_F(CourseTest, ForgivesWhatStudentsWrite) {
  const Scene scene = render(R"(root = gr.node('root', 'more')
    local flat = gr.cube('flat', 1) flat:scale(1, 0, 1) root:add_child(flat)
    root:add_child(gr.nh_sphere('dot', {0, 0, 0}, 0))
    root:add_child(gr.mesh('m', { {0,0,0}, {'1',0,0}, {0,1,0} }, { {0, 1}, {0, 0, 0}, {0, 1, 2.0} })))");
  EXPECT_THAT(warnings_,
              ElementsAre(HasSubstr("scene.lua:1: gr.node: surplus"), HasSubstr("scene.lua:2: node:scale")));
  const auto shapes = placements_in(scene);
  ASSERT_EQ(shapes.size(), 1);
  const Mesh& mesh = *std::get<MeshPtr>(*shapes[0].shape);
  EXPECT_EQ(polygons_of(mesh).back(), (Polygon{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_EQ(mesh.crease_angle, 0);
}

TEST_F(CourseTest, NamesTheLineAndTheCause) {
  expect_refusals(
      {
          {"gr.metaball 'm'", "gr.metaball is not part of"},
          {"a:set_texture 'x'", "node:set_texture is not part of"},
          {"a.translate(1, 2, 3)", "before the colon"},
          {"return a:translate(1, 2)", "z must be a finite number, not nil"},
          {"a:scale(1, 0/0, 1)", "not NaN"},
          {"a:rotate('w', 5)", "'x', 'y' or 'z'"},
          {"a:add_child(nothing)", "the child must be a node"},
          {"a:set_material(a)", "must be a material"},
          {"gr.mesh('m', { {0,0,0} }, { {0, 0, 1} })", "from 0 to 0, not 1"},
          {"gr.mesh('m', 'absent.obj')", "'absent.obj' is not found"},
          {"local b = gr.node 'b' a:add_child(b) b:add_child(a) a:render('a.png', view())", "cycle"},
          {"for i = 1, 5000 do local n = gr.node 'n' n:add_child(a) a = n end a:render('a.png', view())",
           "4096"},
          {"a:render('../escaped.png', view())", "'../escaped.png' is not there"},
          {"a:render('/escaped.png', view())", "working folder"},
          {"a:render('pictures/', view())", "not a file's name"},
      },
      std::string("local a = gr.node 'a' function view() return ") + kView + ", {} end");
}

TEST_F(CourseTest, APictureCannotLeaveTheWorkingFolderByALink) {
  const Workplace place;
  std::filesystem::create_directory_symlink(home_, place.path() / "link");
  std::filesystem::create_symlink(home_ / "absent.png", place.path() / "dangling.png");
  for (const std::string name : {"link/a.png", "absent/../link/a.png"}) {
    place.write("scene.lua", "gr.render(gr.sphere 's', '" + name + "', " + kView + ", {})");
    EXPECT_THAT(place.run("render scene.lua").err, HasSubstr("only under the working folder")) << name;
  }
  place.write("scene.lua", std::string("gr.render(gr.sphere 's', 'dangling.png', ") + kView + ", {})");
  EXPECT_THAT(place.run("render scene.lua").err, HasSubstr("goes to dangling.lua.png"));
  EXPECT_TRUE(is_empty(home_));
}

TEST_F(LuaTest, ModelsAndPicturesComeOnlyFromFoldersThatMayBeRead) {
  folder_.write("private/part.obj", kTetrahedronObj);
  write_texture("private/photo.png", {});
  write_texture("textures/wood.png", {});
  create_directory_symlink("../private", home_ / "link");
  const auto scripts = {"rw.model '../private/part.obj'", "rw.model 'link/part.obj'",
                        "rw.image 'link/photo.png'", "rw.environment{ image = '../private/photo.png' }",
                        "gr.mesh('m', 'private/part.obj')"};
  for (const std::string script : scripts) {
    EXPECT_THAT(fault_in(script), HasSubstr("--allow-read")) << script;
  }
  // A refusal must not tell what is there.
  EXPECT_EQ(replaced(fault_in("rw.image '../private/other.png'"), "other", "photo"),
            fault_in("rw.image '../private/photo.png'"));
  EXPECT_THAT(output_of("rw.image '../textures/wood.png'"), IsEmpty());
  options_.readable_folders = {folder_.path() / "private"};
  for (const std::string script : scripts) EXPECT_THAT(output_of(script), IsEmpty());
}

TEST_F(LuaTest, AFileThatFailsIsReadOnceHoweverOftenItIsTried) {
  save("bad.obj", "f 1 2 3\n");
  int reads = 0;
  options_.on_read = [&](const std::filesystem::path& path) { reads += path.extension() == ".obj" ? 1 : 0; };
  options_.script_seconds = 0.05;
  EXPECT_THAT(fault_in("while true do pcall(rw.model, 'bad.obj') pcall(rw.model, './bad.obj') end"),
              HasSubstr("time limit"));
  EXPECT_LE(reads, 1);
}

}  // namespace
}  // namespace raywright
