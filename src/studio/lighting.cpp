#include "studio/lighting.h"

#include <array>

namespace raywright {
namespace {

constexpr Size kMapSize{256, 128};

struct SoftBox {
  /// In degrees. Azimuth 0 is behind the camera, and 90 at its right.
  double azimuth, elevation;
  double width, height;
  Color radiance;
};

constexpr std::array kSoftBoxes{
    SoftBox{-52, 47, 40, 34, {8.0F, 7.8F, 7.45F}},
    SoftBox{68, 20, 30, 44, {1.15F, 1.22F, 1.35F}},
    SoftBox{152, 40, 46, 20, {2.9F, 3.0F, 3.2F}},
};

/// The room is dimmest at the horizon, which gives metal something dark to mirror.
constexpr Color kHorizon{0.15F, 0.153F, 0.16F};
constexpr Color kCeiling{0.34F, 0.345F, 0.36F};

Vec3d direction_of(int x, int y, Size size) {
  const double around = radians(360 * (x + 0.5) / size.width);
  const double down = radians(180 * (y + 0.5) / size.height);
  return {-std::sin(down) * std::sin(around), std::cos(down), std::sin(down) * std::cos(around)};
}

/// A rectangle with soft edges, a little brighter in the middle like the real thing.
void paint(const SoftBox& box, const Image<Vec3d>& directions, Image<Color>& map) {
  const Transform to_box = Transform::euler_rotation({-box.elevation, box.azimuth, 0}).inverse();
  const double half_width = std::tan(radians(box.width / 2));
  const double half_height = std::tan(radians(box.height / 2));
  for (size_t i = 0; i < map.pixels.size(); ++i) {
    const Vec3d direction = to_box.vector(directions.pixels[i]);
    if (direction.z <= 0) continue;
    const double x = std::abs(direction.x / direction.z) / half_width;
    const double y = std::abs(direction.y / direction.z) / half_height;
    const double inside = smoothstep(1.12, 0.88, x) * smoothstep(1.12, 0.88, y);
    if (inside > 0)
      map.pixels[i] += box.radiance * static_cast<float>(inside * (1.15 - 0.22 * (x * x + y * y)));
  }
}

}  // namespace

Image<Color> studio_lights(Color floor) {
  Image<Vec3d> directions(kMapSize);
  Image<Color> map(kMapSize);
  for (int y = 0; y < kMapSize.height; ++y) {
    for (int x = 0; x < kMapSize.width; ++x) {
      directions.at(x, y) = direction_of(x, y, kMapSize);
      map.at(x, y) = mix(kHorizon, kCeiling, static_cast<float>(std::abs(directions.at(x, y).y)));
    }
  }
  for (const SoftBox& box : kSoftBoxes) paint(box, directions, map);
  std::fill(map.pixels.begin() + std::ssize(map.pixels) / 2, map.pixels.end(), floor * floor_light(map));
  return map;
}

Color floor_light(const Image<Color>& environment) {
  const auto [width, height] = environment.size;
  const auto sine_squared = [](double turn) {
    return square(std::sin(std::numbers::pi * std::min(turn, 0.5)));
  };
  Vec3d light;
  for (int y = 0; 2 * y < height; ++y) {
    Vec3d row;
    for (int x = 0; x < width; ++x) row += to_double(environment.at(x, y));
    light +=
        row * ((sine_squared((y + 1.0) / height) - sine_squared(static_cast<double>(y) / height)) / width);
  }
  return to_float(light);
}

}  // namespace raywright
