// Fog and smoke, against closed forms.
#include <fmt/format.h>

#include "kernel/medium/phase.h"
#include "support/brightness.h"

namespace raywright {
namespace {

/// A slab from z = 0 to 2, seen along z.
std::string slab_of(const std::string& medium, const std::string& rest = "rw.environment{}") {
  return "camera = rw.camera{ from = {0, 0, 5}, height = 0.5 }, rw.box{ min = {-9, -9, 0}, max = {9, 9, 2}, "
         "interior = rw.medium{ " +
         medium + " } }, " + rest;
}

/// Its mean along z is 1. It fills the slab, and has many bricks.
const std::string kRamp =
    R"(rw.volume{ size = {1, 1, 40}, min = {-9, -9, 0}, max = {9, 9, 2}, values = (function()
  local values = {}
  for i = 1, 40 do values[i] = (i - 0.5) / 20 end
  return values
end)() })";

TEST(Media, AbsorbByBeersLaw) {
  for (const std::string& density : {std::string(), ", density = " + kRamp}) {
    EXPECT_TRUE(agrees(brightness(slab_of("absorption = {0.1, 0.6, 1.5}" + density), MethodKind::kPath, 4),
                       std::exp(-1.2)));
  }
}

TEST(Media, CastShadowsByBeersLaw) {
  for (const std::string& density : {std::string(), ", density = " + kRamp}) {
    const std::string scene = slab_of(
        "absorption = 0.3" + density,
        "rw.sun{ direction = {0, 0, -1}, irradiance = math.pi, angle = 0 }, "
        "rw.disk{ radius = 3, center = {0, 0, -1}, normal = {0, 0, 1}, material = rw.diffuse{ color = 1 } }");
    EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 1), std::exp(-1.2)));
  }
}

TEST(Media, ThatOnlyScatterVanishInAFurnace) {
  for (const char* medium : {"scattering = 1.5", "scattering = {0.3, 1, 2}, anisotropy = 0.7",
                             "scattering = 1, anisotropy = -0.5"}) {
    for (const std::string& density : {std::string(), ", density = " + kRamp})
      EXPECT_TRUE(agrees(brightness(slab_of(medium + density), MethodKind::kPath, 4), 1))
          << medium << density;
  }
}

TEST(Media, GlowAsMuchAsTheyAbsorb) {
  const std::string medium = "absorption = 0.4, emission = 3", dark = "rw.environment{ color = 0 }";
  const double expected = 3 * (1 - std::exp(-0.8));
  EXPECT_TRUE(agrees(brightness(slab_of(medium, dark), MethodKind::kPath, 4), expected));
  EXPECT_TRUE(
      agrees(brightness(slab_of(medium + ", density = " + kRamp, dark), MethodKind::kPath, 4), expected));
  // Kirchhoff's law: among walls as bright as itself, it cannot be seen.
  EXPECT_TRUE(agrees(brightness(slab_of("absorption = 0.4, scattering = 1, emission = 1, density = " + kRamp),
                                MethodKind::kPath, 4),
                     1));
}

TEST(Media, AThinFogScattersTheSunByItsPhaseFunction) {
  constexpr double kScattering = 0.05, kAbsorption = 5;
  for (const double g : {-0.4, 0.0, 0.6}) {
    // So much is absorbed that light which scatters twice adds under 1%.
    const std::string scene =
        slab_of(fmt::format("scattering = {}, absorption = {}, anisotropy = {}", kScattering, kAbsorption, g),
                "rw.sun{ direction = {0, 0, -1}, irradiance = 1, angle = 0 }");
    const double backwards = (1 - g * g) / (4 * std::numbers::pi * std::pow(1 + g, 3));
    EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 4, 512),
                       backwards * kScattering / (2 * (kScattering + kAbsorption)), 0.02))
        << g;
  }
}

TEST(Media, ThePhaseFunctionsSamplesFollowItsPdf) {
  for (const float g : {-0.7F, 0.0F, 0.002F, 0.8F}) {
    const PhaseOf<float> phase{normalize(Vec3f{1, 2, -2}), g};
    EXPECT_GT(chi_square_fit([&](Vec2f u) { return std::optional(phase.sample(u)); },
                             [&](Vec3f in) { return phase.pdf(in); }),
              significance(4))
        << g;
    Estimate cosine;
    for (uint32_t i = 0; i < 4096; ++i)
      cosine.add(dot(phase.sample(Sampler(0, i, 0).pair(0)), Vec3f{1, 2, -2} / 3.0F));
    EXPECT_NEAR(cosine.mean(), g, 1e-3);
  }
}

TEST(Media, AGridMovesWithItsShape) {
  const std::string scene =
      R"(camera = rw.camera{ from = {7, 0, 5}, to = {7, 0, 0}, height = 0.5 }, rw.environment{},
    rw.box{ min = {-1, -1, 0}, max = {1, 1, 2}, translate = {7, 0, 0}, scale = {1, 1, 2}, interior = rw.medium{ absorption = 0.5,
      density = rw.volume{ values = {1}, size = {1, 1, 1}, min = {-1, -1, 0}, max = {1, 1, 1} } } })";
  EXPECT_TRUE(agrees(brightness(scene, MethodKind::kPath, 4), std::exp(-1.0)));
}

}  // namespace
}  // namespace raywright
