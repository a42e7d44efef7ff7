#include "studio/lighting.h"

#include <array>

namespace raywright {
namespace {

/// The radiance of a white matte floor. A light grey one then comes out just under the tone mapper's
/// shoulder.
constexpr float kFloorLight = 1.15F;

struct Lamp {
  /// In degrees. Azimuth 0 is behind the camera, and 90 at its right.
  double azimuth, elevation;
  double width, height;
  Color radiance;
};

constexpr std::array kLamps{
    Lamp{-64, 48, 42, 36, {6.9F, 6.75F, 6.45F}},
    Lamp{62, 20, 26, 38, {1.2F, 1.28F, 1.42F}},
    Lamp{160, 42, 64, 32, {1.25F, 1.29F, 1.38F}},
};

/// The walls are dim, which gives metal something dark to mirror.
constexpr Color kHorizon{0.13F, 0.133F, 0.14F};
constexpr Color kCeiling{0.27F, 0.275F, 0.29F};

/// The radiance of a white matte floor under a panorama.
float floor_light(const Image<Color>& panorama) {
  const auto [width, height] = panorama.size;
  const auto sine_squared = [](double down) {
    return square(std::sin(std::numbers::pi * std::min(down, 0.5)));
  };
  double light = 0;
  for (int y = 0; 2 * y < height; ++y) {
    double row = 0;
    for (int x = 0; x < width; ++x) row += luminance(panorama.at(x, y));
    light += row / width * (sine_squared((y + 1.0) / height) - sine_squared(static_cast<double>(y) / height));
  }
  return static_cast<float>(light);
}

}  // namespace

Environment studio_lights(double azimuth, Color floor) {
  Room room{.floor = floor * kFloorLight, .horizon = kHorizon, .ceiling = kCeiling};
  for (const Lamp& lamp : kLamps) {
    const Transform turn = Transform::euler_rotation({-lamp.elevation, azimuth + lamp.azimuth, 0});
    room.soft_boxes.push_back({{turn.x, turn.y, turn.z}, lamp.width, lamp.height, lamp.radiance});
  }
  return room;
}

Environment panorama_lights(std::shared_ptr<const Image<Color>> image) {
  const float light = floor_light(*image);
  return Panorama{std::move(image), Color::all(light > 0 ? kFloorLight / light : 1)};
}

}  // namespace raywright
