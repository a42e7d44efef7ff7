// Iridescence, dispersion and anisotropy, against optics.
#include <fmt/format.h>

#include <complex>

#include "material/dispersion.h"
#include "support/brightness.h"

namespace raywright {
namespace {

/// Wyman, Sloan and Shirley 2013, "Simple analytic approximations to the CIE XYZ color matching functions".
Vec3d srgb_response(double nanometres) {
  const auto lobe = [&](double peak, double below, double above) {
    return std::exp(-square((nanometres - peak) * (nanometres < peak ? below : above)) / 2);
  };
  const Vec3d xyz{0.362 * lobe(442, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) -
                      0.065 * lobe(501.1, 0.049, 0.0382),
                  0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
                  1.217 * lobe(437, 0.0845, 0.0278) + 0.681 * lobe(459, 0.0385, 0.0725)};
  return {dot(xyz, {3.2405, -1.5371, -0.4985}), dot(xyz, {-0.9693, 1.876, 0.0416}),
          dot(xyz, {0.0556, -0.204, 1.0572})};
}

/// By the film's characteristic matrix (Born and Wolf, 1.6), a wavelength at a time.
Vec3d film_reflectance(double film, double thickness, double base, double cosine) {
  const auto cosine_in = [&](double ior) { return std::sqrt(1 - (1 - square(cosine)) / square(ior)); };
  Vec3d sum, white;
  for (int nanometres = 380; nanometres <= 780; ++nanometres) {
    for (const bool is_s : {true, false}) {
      const auto admittance = [&](double ior) { return is_s ? ior * cosine_in(ior) : ior / cosine_in(ior); };
      const double phase = 2 * std::numbers::pi * film * thickness * cosine_in(film) / nanometres;
      const std::complex<double> electric(std::cos(phase),
                                          std::sin(phase) * admittance(base) / admittance(film));
      const std::complex<double> magnetic(std::cos(phase) * admittance(base),
                                          std::sin(phase) * admittance(film));
      sum += srgb_response(nanometres) *
             std::norm((admittance(1) * electric - magnetic) / (admittance(1) * electric + magnetic));
      white += srgb_response(nanometres);
    }
  }
  return max(sum / white, Vec3d{});
}

TEST(Iridescence, ReflectsWhatAFilmDoesWavelengthByWavelength) {
  for (const double thickness : {0.0, 100.0, 250.0, 400.0, 700.0}) {
    for (const auto& [film, base] : {std::pair(1.33, 1.0), std::pair(1.8, 1.5), std::pair(1.3, 2.4)}) {
      for (const double cosine : {1.0, 0.6}) {
        const Scene scene = lua_scene(
            fmt::format("camera = rw.camera{{ from = {{0, {}, {}}}, height = 0.1 }}, "
                        "rw.environment{{}}, rw.disk{{ radius = 1, normal = {{0, 0, 1}}, material = "
                        "rw.pbr{{ color = 0, roughness = 0, ior = {}, iridescence = 1, "
                        "iridescence_ior = {}, iridescence_thickness = {} }} }}",
                        std::sqrt(1 - square(cosine)), cosine, base, film, thickness));
        const Vec3d found =
            mean_color(render_scene(scene, {.size = {4, 4}, .samples = 1024, .bounces = 1, .raw = true}));
        // The two fits to the CIE's curves differ by about this much.
        EXPECT_LT(max_component(abs(found - film_reflectance(film, thickness, base, cosine))), 0.015)
            << thickness << ' ' << film << ' ' << cosine;
      }
    }
  }
}

TEST(Dispersion, HasItsAbbeNumberAndLeavesWhiteWhite) {
  // Schott's N-BK7.
  EXPECT_NEAR(dispersed_ior(1.5168F, 20 / 64.17F, 486.13F), 1.52238, 1e-4);
  EXPECT_NEAR(dispersed_ior(1.5168F, 20 / 64.17F, 656.27F), 1.51432, 1e-4);
  const Scene scene = lua_scene(
      "camera = rw.camera{ from = {0, 0, 5}, height = 1 }, rw.environment{}, rw.sphere{ material = rw.glass{ "
      "dispersion = 5 } }");
  EXPECT_LT(
      length(mean_color(render_scene(scene, {.size = {8, 8}, .samples = 256, .bounces = 64, .raw = true})) -
             Vec3d::all(1)),
      0.005);
}

TEST(Dispersion, BendsBlueMoreThanRed) {
  // A ray enters a slab at 60 degrees. A glowing sheet within it starts where light of 540 nm lands.
  const double ior = dispersed_ior(1.5F, 2.0F, 540.0F), sine = std::sqrt(0.75) / ior;
  const Scene scene = lua_scene(fmt::format(
      R"(camera = rw.camera{{ from = {{-3^0.5, 0, 1}}, up = {{0, 1, 0}}, height = 1e-4 }},
      rw.box{{ min = {{-5, -5, -2}}, max = {{5, 5, 0}}, material = rw.glass{{ dispersion = 2 }} }},
      rw.quad{{ corner = {{{}, -1, -1}}, u = {{1, 0, 0}}, v = {{0, 2, 0}}, material = rw.diffuse{{ color = 0, emission = 1 }} }})",
      sine / std::sqrt(1 - square(sine))));
  const Vec3d found =
      mean_color(render_scene(scene, {.size = {4, 4}, .samples = 1024, .bounces = 1, .raw = true}));
  EXPECT_NEAR(found.x, (1 - refraction(0.5F, 1.49F).reflectance) / square(1.49), 0.01);
  EXPECT_NEAR(found.y, found.x / 2, 0.01);
  EXPECT_LT(found.z, 0.002);
}

TEST(Anisotropy, StretchesAHighlightAlongItsDirection) {
  const auto lit = [](const std::string& keys, Vec3d towards) {
    const Scene scene = lua_scene(fmt::format(
        R"(camera = rw.camera{{ from = {{0, 0, 5}}, height = 0.1 }}, rw.sun{{ direction = {{{}, {}, {}}}, irradiance = 1 }},
        rw.quad{{ corner = {{-1, -1, 0}}, u = {{2, 0, 0}}, v = {{0, 2, 0}}, material = rw.pbr{{ color = 1, metallic = 1, roughness = 0.2, anisotropy = 0.4, {} }} }})",
        -towards.x, -towards.y, -towards.z, keys));
    return mean_color(render_scene(scene, {.size = {2, 2}, .samples = 1, .bounces = 1, .raw = true})).x;
  };
  // The extension's distribution, over 4, for a facet that leans 10 degrees along the rougher axis.
  const double across = 0.04, along = mix(across, 1.0, 0.16), lean = radians(10);
  const double expected =
      1 / (4 * kPi * along * across * square(square(std::sin(lean) / along) + square(std::cos(lean))));
  const double sine = std::sin(2 * lean), cosine = std::cos(2 * lean);
  EXPECT_NEAR(lit("", {sine, 0, cosine}), expected, 0.01 * expected);
  EXPECT_LT(lit("", {0, sine, cosine}), 0.02 * expected);
  const Vec3d turned{sine * std::cos(radians(30)), sine * std::sin(radians(30)), cosine};
  EXPECT_NEAR(lit("anisotropy_rotation = 30", turned), expected, 0.01 * expected);
}

TEST(DiffuseTransmission, TakesItsShareFromTheDiffuseLobe) {
  for (const auto& [z, expected] : {std::pair(1, 0.25 * 0.4), std::pair(-1, 0.75 * 0.8)}) {
    const std::string scene = fmt::format(
        R"(camera = rw.camera{{ from = {{0, 0, 5}}, height = 0.1 }}, rw.sun{{ direction = {{0, 0, {}}}, irradiance = math.pi }},
        rw.disk{{ radius = 1, normal = {{0, 0, 1}}, material = rw.pbr{{ color = 0.8, specular = 0, roughness = 1, diffuse_transmission = 0.25, diffuse_transmission_color = 0.4 }} }})",
        z);
    for (const MethodKind method : {MethodKind::kPath, MethodKind::kWhitted})
      EXPECT_TRUE(agrees(brightness(scene, method, 1), expected)) << z << ' ' << static_cast<int>(method);
  }
}

}  // namespace
}  // namespace raywright
