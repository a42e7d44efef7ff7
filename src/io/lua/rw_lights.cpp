// The constructors of lights, environments and cameras.
#include "io/lua/assets.h"
#include "io/lua/rw.h"

namespace raywright {
namespace {

constexpr double kUnderHalfTurn = 180 * (1 - std::numeric_limits<double>::epsilon());

SceneItem light_item(const LuaTable& arguments, const Light& light) {
  return {.lights = arguments.script().hold(LightGroup{.light = light}), .size = {.depth = 1, .lights = 1}};
}

PointLight read_point_light(const LuaTable& arguments) {
  PointLight light{.position = arguments["position"].vector(),
                   .intensity = arguments["intensity"].color(kZeroOrMore)};
  if (const LuaValue falloff = arguments["falloff"]) {
    light.falloff = falloff.direction();
    if (min_component(light.falloff) < 0) falloff.fail("must have no negative term");
  }
  return light;
}

ScriptObject rw_point_light(const LuaTable& arguments) {
  return light_item(arguments, read_point_light(arguments));
}

ScriptObject rw_spot_light(const LuaTable& arguments) {
  PointLight light = read_point_light(arguments);
  light.direction = axis_between(arguments["to"], light.position, Vec3d{});
  light.angle = arguments["angle"].number({kLeastPositive, 180, "an angle over 0 and up to 180"}, 30);
  light.softness = arguments["softness"].number(kZeroToOne, 0);
  return light_item(arguments, light);
}

ScriptObject rw_sun(const LuaTable& arguments) {
  return light_item(arguments, Sun{.direction = arguments["direction"].direction(),
                                   .irradiance = arguments["irradiance"].color(kZeroOrMore),
                                   .angle = arguments["angle"].number(
                                       {0, kUnderHalfTurn, "an angle from 0 to under 180"}, 0)});
}

ScriptObject rw_environment(const LuaTable& arguments) {
  const Color color = arguments["color"].color(kZeroOrMore, Color::all(1));
  const double rotation = arguments["rotate"].number(kAnyNumber, 0);
  if (!arguments["image"]) return arguments.script().hold<Environment>(Room::plain(color));
  const auto image =
      ScriptAssets::of(arguments.lua()).environment_map(named_file(arguments, arguments["image"]));
  return arguments.script().hold<Environment>(EnvironmentMap{image, color, rotation});
}

ScriptObject rw_camera(const LuaTable& arguments) {
  const Vec3d from = arguments["from"].vector();
  axis_between(arguments["to"], from, Vec3d{});
  return arguments.script().hold(read_camera(arguments, from, arguments["to"].vector(Vec3d{})));
}

}  // namespace

Camera read_camera(const LuaTable& arguments, Vec3d from, Vec3d to, std::optional<Vec3d> top) {
  Camera camera{.from = from, .to = to};
  const Vec3d up = top ? *top : arguments["up"].direction(camera.up);
  if (arguments["up"] && are_parallel(to - from, up))
    arguments["up"].fail("is parallel to the view, so the picture has no top");
  camera.up = usable_up(to - from, up);
  camera.fov =
      arguments["fov"].number({kLeastPositive, kUnderHalfTurn, "an angle between 0 and 180"}, camera.fov);
  if (const LuaValue height = arguments["height"]) {
    if (arguments["fov"]) height.fail("makes the camera orthographic, so it cannot also have a 'fov'");
    camera.height = height.number(kPositiveNumber);
  }
  camera.aperture = arguments["aperture"].number(kZeroOrMore, 0);
  if (const LuaValue focus = arguments["focus"]) camera.focus = focus.number(kPositiveNumber);
  return camera;
}

std::span<const RwConstructor> light_constructors() {
  constexpr std::string_view kPointKeys = "position intensity falloff";
  static constexpr auto kAll = std::to_array<RwConstructor>({
      {"point_light", rw_point_light, "", kPointKeys},
      {"spot_light", rw_spot_light, "to angle softness", kPointKeys},
      {"sun", rw_sun, "direction irradiance angle"},
      {"environment", rw_environment, "color image rotate"},
      {"camera", rw_camera, "from", kCameraKeys},
  });
  return kAll;
}

}  // namespace raywright
