#include "io/interchange/spectra.h"

#include <array>

#include "base/error.h"

namespace raywright::interchange {
namespace {

constexpr int kShortestWave = 380, kWaves = 401;

/// CIE's standard illuminant D65, at every 10 nm.
constexpr std::array kDaylight{50.0,  54.6,  82.8,  91.5,  93.4,  86.7,  104.9, 117.0, 117.8, 114.9, 115.9,
                               108.8, 109.4, 107.8, 104.8, 107.7, 104.4, 104.0, 100.0, 96.3,  95.8,  88.7,
                               90.0,  89.6,  87.7,  83.3,  83.7,  80.0,  80.2,  82.3,  78.3,  69.7,  71.6,
                               74.3,  61.6,  69.9,  75.1,  63.6,  46.4,  66.8,  63.4,  63.4};

/// CIE's observer of 1931 (Wyman, Sloan and Shirley 2013, "Simple analytic approximations to the CIE XYZ
/// color matching functions").
Vec3d observed(double wave) {
  const auto lobe = [&](double peak, double below, double above) {
    return std::exp(-square((wave - peak) / (wave < peak ? below : above)) / 2);
  };
  return {1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
          0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
          1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8)};
}

Vec3d rgb_of_xyz(Vec3d xyz) {
  return {dot(xyz, {3.240479, -1.537150, -0.498535}), dot(xyz, {-0.969256, 1.875991, 0.041556}),
          dot(xyz, {0.055648, -0.204043, 1.057311})};
}

Vec3d integrated(const Spectrum& spectrum) {
  static const auto kObserver = [] {
    std::array<Vec3d, kWaves> table;
    for (int i = 0; i < kWaves; ++i) table[i] = observed(kShortestWave + i);
    return table;
  }();
  Vec3d sum;
  for (int i = 0; i < kWaves; ++i) sum += kObserver[i] * spectrum(kShortestWave + i);
  return rgb_of_xyz(sum / double{kLuminousWidth});
}

Color within_gamut(Vec3d rgb) {
  return to_float(min(max(rgb, Vec3d{}), Vec3d::all(1e30)));
}

}  // namespace

Spectrum sampled_spectrum(std::vector<double> pairs) {
  if (pairs.size() < 2 || pairs.size() % 2 != 0)
    throw Error("a spectrum must be pairs of a wavelength and a value");
  std::vector<Vec2d> points;
  for (size_t i = 0; i < pairs.size(); i += 2) {
    if (i > 0 && pairs[i] < pairs[i - 2]) throw Error("a spectrum's wavelengths must rise");
    points.push_back({pairs[i], pairs[i + 1]});
  }
  return [points = std::move(points)](double wave) {
    const auto next = std::ranges::lower_bound(points, wave, {}, &Vec2d::x);
    if (next != points.end() && next->x == wave) return next->y;
    if (next == points.begin() || next == points.end()) return 0.0;
    return mix(next[-1].y, next->y, (wave - next[-1].x) / (next->x - next[-1].x));
  };
}

Spectrum blackbody(double kelvin) {
  // The two radiation constants, in nanometres.
  constexpr double kFirst = 1.191042972e20, kSecond = 1.438776877e7;
  return [kelvin](double wave) {
    return kelvin > 0 ? kFirst / (square(square(wave)) * wave * std::expm1(kSecond / (wave * kelvin))) : 0;
  };
}

Spectrum unit_blackbody(double kelvin) {
  constexpr double kWien = 2.897771955e6;
  const Spectrum whole = blackbody(kelvin);
  return [whole, peak = kelvin >= 1 ? whole(kWien / kelvin) : 1](double wave) { return whole(wave) / peak; };
}

Color light_color(const Spectrum& spectrum) {
  return within_gamut(integrated(spectrum));
}

Color reflectance_color(const Spectrum& spectrum) {
  const auto daylight = [](double wave) {
    const double place = (wave - kShortestWave) / 10;
    const auto first = static_cast<size_t>(place);
    return mix(kDaylight[first], kDaylight[first + 1], place - static_cast<double>(first));
  };
  static const Vec3d kWhite = integrated(daylight);
  return within_gamut(integrated([&](double wave) { return spectrum(wave) * daylight(wave); }) / kWhite);
}

Color color_of_chromaticity(double x, double y) {
  return within_gamut(rgb_of_xyz({x / y, 1, (1 - x - y) / y}));
}

Color with_unit_luminance(Color color) {
  return luminance(color) > 0 ? color / luminance(color) : Color{};
}

}  // namespace raywright::interchange
