// The constructors of lights, environments and cameras.
#include "scene/builder/placing.h"
#include "scene/camera_path.h"

namespace raywright {
namespace {

constexpr double kUnderHalfTurn = 180 * (1 - std::numeric_limits<double>::epsilon());

SceneItem light_item(const Call& call, const Light& light) {
  return {.lights = call.builder.hold(LightGroup{.light = light}), .size = {.depth = 1, .lights = 1}};
}

struct MakePointLight {
  static constexpr Heading kHeading{"point_light"};
  PointLight light;
  std::optional<double> range;

  void declare(Schema& schema) {
    schema.required().vector({"position"}, light.position);
    schema.required().color({"intensity", "For each steradian"}, light.intensity, kZeroOrMore);
    schema.direction(
        {"falloff", "The light is divided by a + b d + c d² at a distance d. Only the default is physical"},
        light.falloff);
    schema.number({"range", "It fades out towards this distance"}, range, kPositiveNumber);
  }
  SceneItem make(const Call& call) {
    light.range = range.value_or(light.range);
    if (min_component(light.falloff) < 0) call["falloff"].fail("must have no negative term");
    return light_item(call, light);
  }
};

struct MakeSpotLight : MakePointLight {
  static constexpr Heading kHeading{"spot_light"};
  Vec3d to;

  void declare(Schema& schema) {
    light.angle = 30;
    MakePointLight::declare(schema);
    schema.vector({"to"}, to);
    schema.number({"angle", "From the axis to the edge"}, light.angle,
                  {kLeastPositive, 180, "an angle over 0 and up to 180"});
    schema.number({"softness", "The share of that angle over which it fades"}, light.softness, kZeroToOne);
  }
  SceneItem make(const Call& call) {
    light.direction = axis_between(call, light.position, to);
    return MakePointLight::make(call);
  }
};

struct MakeSun {
  static constexpr Heading kHeading{"sun"};
  Sun sun;

  void declare(Schema& schema) {
    schema.required().direction({"direction", "That the light travels"}, sun.direction);
    schema.required().color({"irradiance"}, sun.irradiance, kZeroOrMore);
    schema.number({"angle", "Across its disk"}, sun.angle,
                  {0, kUnderHalfTurn, "an angle from 0 to under 180"});
  }
  SceneItem make(const Call& call) const { return light_item(call, sun); }
};

struct MakeEnvironment {
  static constexpr Heading kHeading{"environment", "Light from all around"};
  Color color = Color::all(1);
  std::optional<std::filesystem::path> image;
  double rotation = 0;

  void declare(Schema& schema) {
    schema.color({"color"}, color, kZeroOrMore);
    schema.file({"image", "An equirectangular picture, which the colour multiplies"}, image);
    schema.number({"rotate", "About y"}, rotation);
  }
  Shared<Environment> make(const Call& call) const {
    if (!image) return call.builder.hold<Environment>(Room::plain(color));
    return call.builder.hold<Environment>(
        EnvironmentMap{call.builder.environment_map(*image), color, rotation});
  }
};

struct MakeSky {
  static constexpr Heading kHeading{
      "sky", "An environment of daylight, with its sun. White ground is about 1 at noon"};
  Sky sky;

  void declare(Schema& schema) {
    schema.number({"azimuth", "Of the sun: 0 is +z, and 90 is +x"}, sky.azimuth);
    schema.number({"elevation"}, sky.elevation, {0, 90});
    schema.number({"turbidity", "From 2 for mountain air to 10 for haze"}, sky.turbidity, {2, 10});
    schema.color({"ground", "The colour of the land below the horizon"}, sky.ground, kZeroToOne);
  }
  Shared<Environment> make(const Call& call) const {
    return call.builder.hold<Environment>(EnvironmentMap{call.builder.sky_map(sky)});
  }
};

struct WithLens {
  Camera camera;
  std::optional<double> far;
  Vec3d move, pan;

  void declare(Schema& schema) {
    schema.begin_section("Lens");
    schema.vector({"to", "What it looks at"}, camera.to);
    schema.direction({"up"}, camera.up);
    schema.number({"fov", "Vertical"}, camera.fov,
                  {kLeastPositive, kUnderHalfTurn, "an angle between 0 and 180"});
    schema.number({"height", "In place of that, for an orthographic view that sees this much"}, camera.height,
                  kPositiveNumber);
    schema.number({"aperture", "The lens's diameter"}, camera.aperture, kZeroOrMore);
    schema.number({"focus", "The distance that is sharp; by default, that of `to`"}, camera.focus,
                  kPositiveNumber);
    schema.number({"near", "What is less far ahead is not seen, but still casts shadows"}, camera.near,
                  kZeroOrMore);
    schema.number({"far", "Nor is what is farther"}, far, kPositiveNumber);
    schema.vector({"move", "How far it goes while the shutter is open, with its target"}, move);
    schema.vector({"pan", "How much farther the target goes"}, pan);
  }
  Shared<Camera> make(const Call& call) {
    if (call["up"] && are_parallel(camera.to - camera.from, camera.up))
      call["up"].fail("is parallel to the view, so the picture has no top");
    if (camera.height && call["fov"])
      call["height"].fail("makes the camera orthographic, so it cannot also have a 'fov'");
    camera.far = far.value_or(camera.far);
    if (camera.far <= camera.near) call["far"].fail("must be more than 'near'");
    camera.up = usable_up(camera.to - camera.from, camera.up);
    Camera last = transformed(camera, Transform::translation(move));
    last.to += pan;
    if (!is_finite(camera_axes(last).x)) call["pan"].fail("leaves the camera looking nowhere, or along 'up'");
    camera.motion = motion_between(camera, last);
    return call.builder.hold(camera);
  }
};

struct MakeCamera : WithLens {
  static constexpr Heading kHeading{"camera", "It also takes the keys of a lens"};

  void declare(Schema& schema) {
    schema.required().vector({"from"}, camera.from);
    WithLens::declare(schema);
  }
  Shared<Camera> make(const Call& call) {
    axis_between(call, camera.from, camera.to);
    return WithLens::make(call);
  }
};

struct MakeCameraPath : WithLens {
  static constexpr Heading kHeading{
      "camera_path", "A camera on its way through some points. It also takes the keys of a lens"};
  Value points, targets;
  double share = 0;
  bool linear = false;

  void declare(Schema& schema) {
    points = schema.required().value({"points"}, "Vector[]");
    schema.required().number({"at", "The share of the way, from 0 to 1"}, share);
    targets = schema.value({"targets", "One for each point, in place of `to`"}, "Vector[]");
    schema.flag({"linear", "Whether it goes straight from point to point"}, linear);
    WithLens::declare(schema);
  }
  Shared<Camera> make(const Call& call) {
    if (targets && call["to"]) targets.fail("cannot be given as well as 'to'");
    const auto read = [](const Value& list) {
      std::vector<Vec3d> all;
      list.each([&](const Value& point) { all.push_back(point.vector()); });
      return all;
    };
    const CameraPath path(read(points), targets ? read(targets) : std::vector{camera.to}, linear);
    const auto [from, to, top] = path.at(path.is_loop() ? share - std::floor(share) : share, camera.up);
    camera.from = from;
    camera.to = to;
    camera.up = top.value_or(camera.up);
    return WithLens::make(call);
  }
};

}  // namespace

Constructors light_constructors() {
  return {Constructor::of<MakePointLight>("lights"), Constructor::of<MakeSpotLight>("lights"),
          Constructor::of<MakeSun>("lights"),        Constructor::of<MakeEnvironment>("lights"),
          Constructor::of<MakeSky>("lights"),        Constructor::of<MakeCamera>("lights"),
          Constructor::of<MakeCameraPath>("motion")};
}

}  // namespace raywright
