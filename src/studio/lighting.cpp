#include "studio/lighting.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/words.h"

namespace raywright {
namespace {

/// The radiance of a white matte floor. A light grey one then comes out just under the tone mapper's
/// shoulder.
constexpr float kFloorLight = 1.15F;

struct Emitter {
  /// In degrees. Azimuth 0 is behind the camera, and 90 at its right.
  double azimuth, elevation;
  double width, height;
  Color radiance;
};

struct Lighting {
  std::string_view name;
  /// The first is of a white floor.
  Color floor, horizon, ceiling;
  /// Those that have no size are not there.
  std::array<Emitter, 3> emitters;
};

constexpr std::array kLightings{
    // A key light above the camera's left, a fill at its right, and a rim light behind the model. The walls
    // are dim, which gives metal something dark to mirror.
    Lighting{"studio",
             Color::all(kFloorLight),
             {0.13F, 0.133F, 0.14F},
             {0.27F, 0.275F, 0.29F},
             {{{-62, 53, 42, 36, {6.7F, 6.55F, 6.3F}},
               {62, 20, 26, 38, {1.2F, 1.28F, 1.42F}},
               {160, 42, 64, 32, {1.25F, 1.29F, 1.38F}}}}},
    Lighting{"overcast",
             Color::all(kFloorLight),
             {0.5F, 0.51F, 0.54F},
             {1.1F, 1.12F, 1.16F},
             {{{-50, 55, 80, 60, {0.9F, 0.9F, 0.9F}}}}},
    Lighting{"daylight",
             Color::all(kFloorLight),
             {0.36F, 0.42F, 0.5F},
             {0.17F, 0.27F, 0.5F},
             {{{-55, 48, 8, 8, {190, 175, 150}}}}},
    Lighting{"sunset",
             {0.9F, 0.6F, 0.5F},
             {0.36F, 0.24F, 0.22F},
             {0.16F, 0.2F, 0.36F},
             {{{-68, 19, 10, 10, {215, 125, 58}}}}},
    Lighting{"night",
             {0.35F, 0.32F, 0.4F},
             {0.012F, 0.014F, 0.024F},
             {0.02F, 0.026F, 0.05F},
             {{{-115, 24, 16, 44, {5, 9, 17}},
               {110, 20, 16, 44, {15, 8, 3.5F}},
               {-20, 60, 30, 30, {1, 1.1F, 1.4F}}}}},
};

/// A level camera sees no top for the key to fall on, so that comes round to the front. One that looks down
/// sees little else, and relief there shows only in a low light.
Emitter key_light_for(Emitter key, double camera_elevation) {
  key.azimuth += 30 * smoothstep(12.0, 0.0, camera_elevation);
  const double lowered = key.elevation - 17 * smoothstep(26.0, 38.0, camera_elevation);
  key.radiance *=
      static_cast<float>(std::sqrt(std::sin(radians(key.elevation)) / std::sin(radians(lowered))));
  key.elevation = lowered;
  return key;
}

/// The radiance of a white matte plane that faces an environment map's upper half, or its lower.
Color light_from_half(const Image<Color>& environment_map, bool upper) {
  const auto [width, height] = environment_map.size;
  const auto sine_squared = [](double down) {
    return square(std::sin(std::numbers::pi * std::min(down, 0.5)));
  };
  Vec3d light;
  for (int y = 0; 2 * y < height; ++y) {
    Vec3d row;
    for (int x = 0; x < width; ++x) row += to_double(environment_map.at(x, upper ? y : height - 1 - y));
    light +=
        row * ((sine_squared((y + 1.0) / height) - sine_squared(static_cast<double>(y) / height)) / width);
  }
  return to_float(light);
}

}  // namespace

std::vector<std::string> lighting_names() {
  return names_in(kLightings);
}

Environment studio_lights(std::string_view name, ViewAngles camera, Color floor, float strength) {
  const auto* lighting = std::ranges::find(kLightings, name, &Lighting::name);
  if (lighting == kLightings.end()) throw Error("there is no lighting '" + std::string(name) + "'");
  const bool below = camera.elevation < -5;
  Room room{.floor = (below ? lighting->ceiling : floor * lighting->floor) * strength,
            .horizon = lighting->horizon * strength,
            .ceiling = lighting->ceiling * strength};
  for (Emitter emitter : lighting->emitters) {
    if (emitter.width == 0) continue;
    if (room.soft_boxes.empty() && name == kDefaultLighting)
      emitter = key_light_for(emitter, std::abs(camera.elevation));
    const Transform turn = Transform::euler_rotation(
        {below ? emitter.elevation : -emitter.elevation, camera.azimuth + emitter.azimuth, 0});
    room.soft_boxes.push_back(
        {{turn.x, turn.y, turn.z}, emitter.width, emitter.height, emitter.radiance * strength});
  }
  return room;
}

Environment turned(Environment environment, const Transform& turn) {
  if (auto* environment_map = std::get_if<EnvironmentMap>(&environment)) {
    environment_map->rotation += std::atan2(turn.z.x, turn.z.z) / radians(1);
    return environment;
  }
  for (SoftBox& box : std::get<Room>(environment).soft_boxes)
    box.axes = {turn.vector(box.axes.x), turn.vector(box.axes.y), turn.vector(box.axes.z)};
  return environment;
}

LightBalance balance_lights(std::span<const Light> lights, const Bounds3d& model) {
  constexpr double kStudioIrradiance = kPi * kFloorLight;
  // What may be added to that before white starts to lose its shading.
  constexpr double kHeadroom = 1.5;
  double irradiance = 0;
  for (const Light& light : lights) {
    if (const auto* point = std::get_if<PointLight>(&light)) {
      // One inside the model is judged by what it gives at the model's own radius.
      if (model.distance_to(point->position) >= point->range) continue;
      const double distance = std::max(length(point->position - model.center()), length(model.size()) / 2);
      irradiance += max_component(point->intensity) / square(distance);
    } else {
      irradiance += max_component(std::get<Sun>(light).irradiance);
    }
  }
  const double kept = std::min(irradiance, kStudioIrradiance);
  return {irradiance > kept ? static_cast<float>(kept / irradiance) : 1,
          static_cast<float>(std::min(1 + (kHeadroom - kept) / kStudioIrradiance, 1.0))};
}

void dim(Light& light, float factor) {
  auto* point = std::get_if<PointLight>(&light);
  (point != nullptr ? point->intensity : std::get<Sun>(light).irradiance) *= factor;
}

Environment environment_map_lights(std::shared_ptr<const Image<Color>> image) {
  const float light = luminance(light_from_half(*image, true));
  return EnvironmentMap{std::move(image), Color::all(light > 0 ? kFloorLight / light : 1)};
}

Color ground_albedo(const Environment& environment_map) {
  const Image<Color>& image = *std::get<EnvironmentMap>(environment_map).image;
  return light_from_half(image, false) / max(light_from_half(image, true), Color::all(0x1p-40F));
}

}  // namespace raywright
