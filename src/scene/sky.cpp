#include "scene/sky.h"

#include <array>
#include <numbers>

#include "base/parallel.h"
#include "image/sphere_mapping.h"
#include "math/transform.h"

namespace raywright {
namespace {

constexpr Size kMapSize{1024, 512};

/// Perez's five coefficients, each for the chromaticities x and y and the luminance.
using Coefficients = std::array<Vec3d, 5>;

Coefficients perez_coefficients(double turbidity) {
  const auto line = [&](Vec3d slope, Vec3d start) { return slope * turbidity + start; };
  return {line({-0.0193, -0.0167, 0.1787}, {-0.2592, -0.2608, -1.4630}),
          line({-0.0665, -0.0950, -0.3554}, {0.0008, 0.0092, 0.4275}),
          line({-0.0004, -0.0079, -0.0227}, {0.2125, 0.2102, 5.3251}),
          line({-0.0641, -0.0441, 0.1206}, {-0.8989, -1.6537, -2.5771}),
          line({-0.0033, -0.0109, -0.0670}, {0.0452, 0.0529, 0.3703})};
}

Vec3d exponential(Vec3d v) {
  return {std::exp(v.x), std::exp(v.y), std::exp(v.z)};
}

/// By the cosines to the zenith and to the sun.
Vec3d perez(const Coefficients& coefficients, double to_zenith, double to_sun) {
  const auto& [a, b, c, d, e] = coefficients;
  const double angle = std::acos(std::clamp(to_sun, -1.0, 1.0));
  return (Vec3d::all(1) + a * exponential(b / std::max(to_zenith, 0.01))) *
         (Vec3d::all(1) + c * exponential(d * angle) + e * square(to_sun));
}

/// `angle` is the sun's from the zenith.
Vec3d zenith_xyy(double turbidity, double angle) {
  const auto cubic = [&](double a, double b, double c, double d) {
    return ((a * angle + b) * angle + c) * angle + d;
  };
  const Vec3d powers{square(turbidity), turbidity, 1};
  const double chi = (4.0 / 9 - turbidity / 120) * (std::numbers::pi - 2 * angle);
  return {dot(powers, {cubic(0.00166, -0.00375, 0.00209, 0), cubic(-0.02903, 0.06377, -0.03202, 0.00394),
                       cubic(0.11693, -0.21196, 0.06052, 0.25886)}),
          dot(powers, {cubic(0.00275, -0.00610, 0.00317, 0), cubic(-0.04214, 0.08970, -0.04153, 0.00516),
                       cubic(0.15346, -0.26756, 0.06670, 0.26688)}),
          (4.0453 * turbidity - 4.9710) * std::tan(chi) - 0.2155 * turbidity + 2.4192};
}

Color color_of_xyy(Vec3d xyy) {
  const Vec3d xyz = Vec3d{xyy.x, xyy.y, 1 - xyy.x - xyy.y} * (xyy.z / xyy.y);
  return max(to_float(Vec3d{dot(xyz, {3.2406, -1.5372, -0.4986}), dot(xyz, {-0.9689, 1.8758, 0.0415}),
                            dot(xyz, {0.0557, -0.2040, 1.0570})}),
             Color{});
}

/// In kilolux, after what molecules and haze scatter away.
Color sun_illuminance(const Sky& sky) {
  constexpr double kAboveTheAir = 128;
  constexpr Vec3d kMicrometres{0.61, 0.55, 0.465};
  const double air_mass =
      1 / (std::sin(radians(sky.elevation)) + 0.15 * std::pow(3.885 + sky.elevation, -1.253));
  Vec3d depth;
  for (int i = 0; i < 3; ++i) {
    depth[i] = 0.008735 * std::pow(kMicrometres[i], -4.08) +
               (0.04608 * sky.turbidity - 0.04586) * std::pow(kMicrometres[i], -1.3);
  }
  return to_float(exponential(-depth * air_mass) * kAboveTheAir);
}

Vec3d direction_of(int x, int y) {
  const Vec2f place{(static_cast<float>(x) + 0.5F) / kMapSize.width,
                    (static_cast<float>(y) + 0.5F) / kMapSize.height};
  return to_double(direction_in_map(SphereMapping::kEquirectangular, place));
}

float solid_angle_of_pixel(Vec3d direction) {
  return solid_angle_in_map(SphereMapping::kEquirectangular, to_float(direction)) /
         static_cast<float>(kMapSize.area());
}

/// The disk is a little larger than the real one, so that it always covers some pixels.
void add_sun(Vec3d towards, Color illuminance, Image<Color>& image) {
  const double rim = std::cos(radians(0.5));
  std::vector<Color*> disk;
  float solid_angle = 0;
  for (int y = 0; y < kMapSize.height; ++y) {
    if (std::abs(direction_of(0, y).y - towards.y) > radians(1)) continue;
    for (int x = 0; x < kMapSize.width; ++x) {
      const Vec3d direction = direction_of(x, y);
      if (dot(direction, towards) < rim) continue;
      disk.push_back(&image.at(x, y));
      solid_angle += solid_angle_of_pixel(direction);
    }
  }
  for (Color* pixel : disk) *pixel += illuminance / solid_angle;
}

}  // namespace

Image<Color> sky_image(const Sky& sky) {
  const Vec3d sun = Transform::euler_rotation({-sky.elevation, sky.azimuth, 0}).z;
  const Coefficients coefficients = perez_coefficients(sky.turbidity);
  const Vec3d scale = zenith_xyy(sky.turbidity, radians(90 - sky.elevation)) / perez(coefficients, 1, sun.y);
  const int horizon = kMapSize.height / 2;
  Image<Color> image(kMapSize);
  std::vector<Color> from_rows(horizon);
  parallel_for(horizon, 8, [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < kMapSize.width; ++x) {
      const Vec3d direction = direction_of(x, y);
      image.at(x, y) =
          color_of_xyy(scale * perez(coefficients, direction.y, dot(direction, sun))) * kSkyExposure;
      from_rows[row] += image.at(x, y) * static_cast<float>(direction.y) * solid_angle_of_pixel(direction);
    }
  });
  const Color from_sun = sun_illuminance(sky) * kSkyExposure;
  Color on_ground = from_sun * static_cast<float>(sun.y);
  for (const Color light : from_rows) on_ground += light;
  std::fill(&image.at(0, horizon), image.pixels.data() + image.pixels.size(),
            sky.ground * on_ground * kInvPi);
  add_sun(sun, from_sun, image);
  return image;
}

}  // namespace raywright
