
#include "io/lua_test.h"
#include "support/textures.h"

namespace raywright {
namespace {

using RwTest = LuaTest;

const std::filesystem::path kSourceFolder = RAYWRIGHT_SOURCE_DIR;

TEST_F(RwTest, ScalesThenRotatesThenTranslates) {
  const Scene scene = scene_of(R"(rw.group{
    rw.sphere{ center = {1, 0, 0}, translate = {0, 0, 5}, rotate = {90, 0, 90}, scale = {2, 3, 4} },
    matrix = { {1, 1, 0, 10}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1} }, scale = -1 })");
  // (1, 1, 0) is scaled to (2, 3, 0), turned to (2, 0, 3) and (0, 2, 3), moved, sheared and mirrored.
  EXPECT_THAT(placements_in(scene).at(0).to_world.point({0, 1, 0}), is_near_point({-12, -2, -8}));
  EXPECT_FALSE(scene.wants_studio);
}

TEST_F(RwTest, FlattensListsAndSharesWhatIsUsedTwice) {
  const Scene scene = run("local s = rw.sphere() return rw.studio{ s, { { s }, false, {} }, up = 'z' }");
  ASSERT_EQ(scene.root->children.size(), 2);
  EXPECT_EQ(scene.root->children[0], scene.root->children[1]);
  EXPECT_TRUE(scene.wants_studio);
  EXPECT_EQ(scene.up, Axis::kZ);
}

TEST_F(RwTest, GathersLightsThroughGroups) {
  const Scene scene = run(R"(
    local spot = rw.spot_light{ position = {1, 0, 0}, to = {2, 0, 0}, intensity = 3, angle = 20 }
    return rw.scene{ spot, rw.group{ rw.group{ spot, rotate = {0, 0, 90} }, translate = {0, 0, 7} },
                     rw.sun{ direction = {0, -1, 0}, irradiance = {1, 2, 3} } })");
  ASSERT_EQ(scene.lights.size(), 3);
  const auto& moved = std::get<PointLight>(scene.lights[1]);
  EXPECT_THAT(moved.position, is_near_point({0, 1, 7}));
  EXPECT_THAT(moved.direction, is_near_point({0, 1, 0}));
  EXPECT_EQ(moved.intensity, Color::all(3));
  EXPECT_EQ(std::get<Sun>(scene.lights[2]).angle, 0);
}

TEST_F(RwTest, ReadsCamerasAndEnvironments) {
  write_texture("textures/sky.png", {255, 0, 0});
  const Scene scene = scene_of(R"(rw.camera{ from = {0, 5, 0}, height = 2, aperture = 0.5, focus = 3 },
    rw.environment{ image = "../textures/sky.png", color = 2, rotate = 40 }, size = {30, 20}, ambient = "#ff0000")");
  EXPECT_EQ(scene.camera->up, (Vec3d{0, 0, -1}));
  EXPECT_EQ(scene.camera->height, 2);
  EXPECT_EQ(scene.camera->aperture, 0.5);
  EXPECT_EQ(scene.camera->focus, 3);
  const auto& environment_map = std::get<EnvironmentMap>(scene.environment);
  EXPECT_EQ(environment_map.image->at(0, 0) * environment_map.scale, kRed * 2.0F);
  EXPECT_EQ(environment_map.rotation, 40);
  EXPECT_EQ(scene.size, (Size{30, 20}));
  EXPECT_EQ(scene.ambient, kRed);
}

TEST_F(RwTest, SurfacesOfRevolutionPassThroughTheirMeasures) {
  const auto expect_on_surface = [&](const std::string& shape, std::initializer_list<Vec3d> points) {
    const Scene scene = scene_of(shape + ", from = {1, 0, 0}, to = {5, 0, 0}, radius = 3 }");
    const Placement placement = placements_in(scene).at(0);
    const Quadric& quadric = *std::get<Shared<Quadric>>(*placement.shape);
    for (const Vec3d point : points) {
      const Vec3d p = placement.to_world.inverse().point(point);
      EXPECT_NEAR(dot(quadric.squares, p * p) + dot(quadric.linear, p) + quadric.constant, 0, 1e-12) << shape;
    }
  };
  expect_on_surface("rw.paraboloid{ caps = true", {{1, 0, 0}, {2, 1.5, 0}, {5, 0, 3}});
  expect_on_surface("rw.hyperboloid{ waist = 1", {{1, 3, 0}, {3, 0, 1}, {5, 0, 3}});
  expect_on_surface("rw.hyperboloid{ gap = 1", {{1, 3, 0}, {2.5, 0, 0}, {3.5, 0, 0}, {5, 0, 3}});
}

TEST_F(RwTest, CurvesBecomeNurbs) {
  const auto curve_of = [&](const std::string& keys) {
    const Scene scene =
        scene_of("rw.curve{ points = { {0,0,0}, {1,0,0}, {2,0,0}, {3,0,0}, {4,0,0} }, " + keys + "}");
    return *std::get<Shared<Curve>>(scene.root->children.at(0)->shape);
  };
  EXPECT_THAT(curve_of("radius = 1, degree = 2").knots, ElementsAre(0, 0, 0, 1, 1, 2, 2, 2));
  EXPECT_THAT(curve_of("radius = 1, degree = 1").knots, ElementsAre(0, 0, 1, 2, 3, 4, 4));
  EXPECT_THAT(curve_of("radius = 1, basis = 'bspline'").knots, ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8));
  const Curve nurbs = curve_of(
      "basis = 'nurbs', radius = {5, 4, 3, 2, 0}, weights = {1, 7, 1, 1, 1}, knots = {0,0,0,0,0.5,2,2,2,2}");
  EXPECT_EQ(nurbs.controls[1].radius, 4);
  EXPECT_EQ(nurbs.controls[1].weight, 7);
  EXPECT_EQ(nurbs.knots[4], 0.5);
}

TEST_F(RwTest, ReadsMeshesAndTheirCreases) {
  const Scene scene = scene_of(R"(rw.subdivision{
    rw.mesh{ vertices = { {0,0,0}, {1,0,0}, {1,1,0}, {0,1,0}, {2,0,0} }, faces = { {1,2,3,4}, {2,5,3} }, smooth = 20,
             uvs = { {0,0}, {0,0}, {0,0}, {0,0}, {0.5,1}, {0,0}, {0,0} }, colors = { 0, "#00ff00", 0, 0, 0 } },
    levels = 2, creases = { {1, 2, 3, sharpness = 1.5}, {5} } })");
  const Subdivision& surface = *std::get<Shared<Subdivision>>(*placements_in(scene).at(0).shape);
  const Mesh& mesh = *surface.cage;
  EXPECT_EQ(polygons_of(mesh).at(1), (Polygon{{1, 0, 0}, {2, 0, 0}, {1, 1, 0}}));
  EXPECT_EQ(value_at(mesh, mesh.uvs, 4), (Vec2f{0.5, 1}));
  EXPECT_EQ(value_at(mesh, mesh.colors, 4), kGreen);
  EXPECT_EQ(mesh.crease_angle, 20);
  EXPECT_EQ(surface.levels, 2);
  using testing::FieldsAre;
  EXPECT_THAT(surface.creases, ElementsAre(FieldsAre(0, 1, 1.5), FieldsAre(1, 2, 1.5), FieldsAre(4, 4, 10)));
}

TEST_F(RwTest, ReadsAModelOnceFromTheFileThatNamesIt) {
  save("parts/a.obj", kTetrahedronObj);
  save("parts/init.lua", "return rw.model 'a.obj'");
  int reads = 0;
  options_.on_read = [&](const std::filesystem::path& path) { reads += path.extension() == ".obj" ? 1 : 0; };
  const Scene scene = scene_of(R"(require 'parts', rw.model{ 'parts/../parts/a.obj', material = rw.mirror{} },
                                  rw.model{ [[parts\a.obj]], smooth = false })");
  const auto all = placements_in(scene);
  EXPECT_EQ(reads, 1);
  EXPECT_EQ(all.at(0).shape, all.at(1).shape);
  EXPECT_FALSE(all[0].replaces_materials);
  EXPECT_TRUE(all[1].replaces_materials);
  EXPECT_EQ(std::get<MeshPtr>(*all[0].shape)->crease_angle, Mesh::kDefaultCreaseAngle);
  EXPECT_EQ(std::get<MeshPtr>(*all.at(2).shape)->crease_angle, 0);
}

TEST_F(RwTest, ReadsMaterialsAndTextures) {
  write_texture("model/grey.png", {90, 90, 90});
  const auto material = [&](const std::string& text) {
    return *scene_of("material = " + text).root->material;
  };
  const Material phong =
      material("rw.phong{ diffuse = {1, 0, 0}, specular = 0.5, mirror = 0.25, emission = 2 }");
  EXPECT_EQ(phong.color, kRed);
  EXPECT_EQ(std::get<Phong>(phong.bsdf).highlight, Color::all(0.5));
  EXPECT_EQ(std::get<Phong>(phong.bsdf).mirror, Color::all(0.25));
  EXPECT_EQ(phong.emission, Color::all(2));
  EXPECT_EQ(std::get<PbrBase>(material("rw.metal{}").bsdf).metallic, 1);
  EXPECT_EQ(std::get<Glass>(material("rw.glass{}").bsdf).roughness, 0);
  EXPECT_FALSE(material("rw.pbr{}").uses_alpha);

  const Material pbr = material(R"(rw.pbr{ color = rw.checker{ 1, "#0000ff", scale = {2, 3} }, alpha = 0.5,
    specular = rw.image{ 'grey.png', wrap = 'mirror', offset = 0.25 }, sheen_roughness = rw.checker{ 1, 0 } })");
  EXPECT_TRUE(pbr.uses_alpha);
  EXPECT_EQ(value_at(pbr, pbr.color, {{0.1F, 0.1F}}), Color::all(1));
  EXPECT_EQ(value_at(pbr, pbr.color, {{0.1F, 0.2F}}), kBlue);
  EXPECT_FLOAT_EQ(value_at(pbr, pbr_of(pbr).base.specular), 90.0F / 255);
  EXPECT_EQ(layout_of(pbr, pbr_of(pbr).base.specular).wrap_v, TextureLayout::Wrap::kMirror);
  EXPECT_EQ(value_at(pbr, pbr_of(pbr).sheen_roughness, {{0.25F, 0.25F}}), 1);
  EXPECT_EQ(value_at(pbr, pbr_of(pbr).sheen_roughness, {{0.75F, 0.25F}}), 0);
}

TEST_F(RwTest, NamesTheLineAndTheCause) {
  expect_refusals(
      {
          {"rw.sphere{ raduis = 2 }", "rw.sphere: unknown key 'raduis'; did you mean 'radius'?"},
          {"rw.spere{}", "did you mean 'sphere'?"},
          {"rw.sphere(2)", "takes one table"},
          {"rw.sphere{ 2 }", "item [1] (2) needs a key"},
          {"rw.sphere{ radius = -1 }", "'radius' must be a positive number, not -1"},
          {"rw.sphere{ radius = '1' }", "not the string '1'"},
          {"rw.sphere{ radius = math.huge }", "within the limit"},
          {"rw.sphere{ radius = 1e-200 }", "too small"},
          {"rw.sphere{ center = {0, 0/0, 0} }", "'center[2]' must be a finite number, not NaN"},
          {"rw.sphere{ center = {0, 0} }", "a list of 3 numbers, not a list of 2"},
          {"rw.sphere{ scale = {1, 0, 1} }", "'scale' must not be zero"},
          {"rw.sphere{ matrix = { {1,0,0,0}, {2,0,0,0}, {0,0,1,0} } }", "flattens"},
          {"rw.sphere{ material = ball }", "must be a material"},
          {"ball.radius = 2", "cannot change"},
          {"rw.box{ min = O }", "'max' is missing"},
          {"rw.box{ min = O, max = {1, 0, 1} }", "y runs from 0 to 0"},
          {"rw.cylinder{ from = X, to = X, radius = 1 }", "zero length"},
          {"rw.cone{ from = O, to = X, radius = 0 }", "'radius' must be a positive"},
          {"rw.disk{ radius = 1, inner_radius = 1 }", "less than 'radius'"},
          {"rw.disk{ radius = 1, normal = O }", "'normal' has zero length"},
          {"rw.quad{ corner = O, u = {0.1, 0.2, 0.3}, v = {0.3, 0.6, 0.9} }", "parallel"},
          {"rw.hyperboloid{ from = O, to = X, radius = 1 }", "either 'waist'"},
          {"rw.implicit{ 'x + wobble', min = O, max = {1, 1, 1} }", "wobble"},
          {"rw.curve{ points = {O, X, O, X, O}, radius = 1 }", "needs 4, 7, 10"},
          {"rw.curve{ points = {O, X, O, X}, radius = {1, 1} }", "a list of 4, one for each point"},
          {"rw.curve{ basis = 'spline', points = {}, radius = 1 }", "'bezier' or 'bspline' or 'nurbs'"},
          {"line.knots = {0, 0, 1} rw.curve(line)", "a list of 4 for 2 points"},
          {"line.knots = {0, 2, 1, 3} rw.curve(line)", "'knots[3]' is less than"},
          {"line.knots = {0, 1, 1, 2} rw.curve(line)", "no length"},
          {"line.knots = {0, 0, 0, 1} rw.curve(line)", "repeats a knot"},
          {"rw.mesh{ vertices = {O, X, Y}, faces = { {0, 1, 2} } }",
           "'faces[1][1]' must be an index from 1 to 3"},
          {"rw.mesh{ vertices = {O, X, Y}, faces = { {1, 2, 2.5} } }", "not 2.5"},
          {"rw.mesh{ vertices = {O, X, Y}, faces = { {1, 2} } }", "3 to 100000 indices"},
          {"rw.mesh{ vertices = {[0] = O, X, Y}, faces = {} }", "has the key 0"},
          {"rw.model{ 'absent.stl' }", "'absent.stl' is missing"},
          {"rw.subdivision{ ball }", "meshes and models"},
          {"rw.subdivision{ sheet, creases = { {1, 3} } }", "no edge joins them"},
          {"rw.group{ ball, bal, ball }", "item [2] is nil"},
          {"rw.group{ { ball, rw.glass{} } }",
           "item [1][2] must be a shape, a group or a light, not a material"},
          {"local t = {} t[1] = t rw.group{ t }", "hold itself"},
          {"rw.union{}", "at least one solid"},
          {"rw.union{ ball, rw.group{ rw.group{ sheet } } }", "item [2] is not a closed solid"},
          {"rw.union{ rw.group{ rw.sun{ direction = X, irradiance = 1 } } }", "holds a light"},
          {"rw.diffuse{ color = {255, 0, 0} }", "from 0 to 1"},
          {"rw.diffuse{ color = '#12345g' }", "#rrggbb"},
          {"rw.diffuse{ normal_map = 'a.png' }", "'normal_map' must be a texture"},
          {"rw.diffuse{ color = rw.checker{ 255, 0 } }", "a checker of colours from 0 to 1"},
          {"rw.blend{ rw.glass{}, rw.glass{ ior = 2 } }", "one inside"},
          {"rw.blend{ rw.glass{}, rw.glass{}, rw.glass{} }", "is one too many"},
          {"rw.sphere{ exterior = rw.medium{} }", "needs a 'material' or an 'interior'"},
          {"rw.group{ rw.group{ rw.sphere{ material = rw.glass{} } }, interior = rw.medium{} }",
           "would not reach"},
          {"rw.group{ sheet, interior = rw.medium{} }", "needs a closed solid"},
          {"rw.mixed{ 1 }", "'second colour' is missing"},
          {"rw.blend{ rw.glass{}, 1 }", "'second material' must be a material"},
          {"rw.sphere{ interior = rw.glass{} }", "'interior' must be a medium, not a material"},
          {"local t = rw.noise{} for i = 1, 99 do t = rw.scaled{ t, t } end", "than the limit of 1024"},
          {"local t = rw.noise{} for i = 1, 99 do t = rw.scaled{ rw.noise{}, t } end",
           "deeper than the limit of 32"},
          {"local m = rw.glass{} for i = 1, 99 do m = rw.blend{ m, m } end", "than the limit of 32"},
          {"rw.camera{ from = Y, up = Y }", "parallel to the view"},
          {"rw.camera{ from = X, fov = 180 }", "between 0 and 180"},
          {"rw.scene{ rw.environment{}, rw.environment{} }", "second environment"},
          {"rw.scene{ size = {0, 5} }", "in whole pixels, not 0 by 5"},
      },
      "O, X, Y, ball = {0,0,0}, {1,0,0}, {0,1,0}, rw.sphere{} "
      "sheet = rw.mesh{ vertices = {O, X, {1,1,0}, Y}, faces = { {1,2,3,4} } } "
      "line = { basis = 'nurbs', degree = 1, radius = 1, points = {O, X} }");
  EXPECT_THAT(fault_in("return rw.sphere{}"),
              HasSubstr("scene.lua: the script must end with `return rw.scene"));
}

/// The constructors are generated there, but the helpers that are written in Lua are not.
TEST_F(RwTest, TheAnnotationsAndTheManualHaveEveryName) {
  const std::string annotations = read_file(kSourceFolder / "docs/rw.d.lua");
  const std::string manual =
      read_file(kSourceFolder / "docs/scenes.md") + read_file(kSourceFolder / "docs/animation.md");
  const std::vector<std::string> names = output_of("for name in pairs(rw) do print(name) end");
  EXPECT_THAT(names, testing::IsSupersetOf({"sphere", "keyframes"}));
  for (const std::string& name : names) {
    EXPECT_THAT(annotations, HasSubstr("rw." + name));
    EXPECT_THAT(manual, HasSubstr("`rw." + name + "`"));
  }
}

}  // namespace
}  // namespace raywright
