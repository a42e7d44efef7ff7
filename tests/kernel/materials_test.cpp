#include <gtest/gtest.h>

#include "compile/tables.h"
#include "kernel/shading.h"
#include "math/sobol.h"
#include "support/statistics.h"

namespace raywright {
namespace {

Vec3f at_cosine(float cosine) {
  return {std::sqrt(1 - square(cosine)), 0, cosine};
}

PbrBsdf pbr(Vec3f out, Color color, float metallic, float roughness) {
  return {shared_tables().ggx_albedo, out, color, metallic, roughness, 0.04F};
}

TEST(Pbr, SamplesFollowTheirDensity) {
  for (const auto& [metallic, roughness, cosine] : {std::array{0.0F, 0.4F, 0.8F}, {1.0F, 0.7F, 0.2F}}) {
    const PbrBsdf bsdf = pbr(at_cosine(cosine), {0.8F, 0.5F, 0.2F}, metallic, roughness);
    const auto sample = [&](Vec2f u) {
      const Scatter scatter = bsdf.sample(u);
      return scatter.density > 0 ? std::optional(scatter.in) : std::nullopt;
    };
    EXPECT_GT(chi_square_fit(sample, [&](Vec3f in) { return bsdf.respond(in).density; }), significance(2));
  }
}

TEST(Pbr, WhiteLosesAndGainsNoEnergyAtAnyRoughness) {
  for (const float metallic : {0.0F, 1.0F}) {
    for (const float roughness : {0.0F, 0.1F, 0.33F, 0.6F, 1.0F}) {
      for (const float cosine : {0.1F, 0.5F, 1.0F}) {
        const PbrBsdf bsdf = pbr(at_cosine(cosine), Color::all(1), metallic, roughness);
        Estimate albedo;
        for (uint32_t i = 0; i < 16384; ++i) albedo.add(bsdf.sample(Sampler(0, i, 0).pair(0)).weight.y);
        EXPECT_NEAR(albedo.mean(), 1, 0.01) << metallic << ' ' << roughness << ' ' << cosine;
      }
    }
  }
}

TEST(Pbr, IsReciprocal) {
  Random random(2);
  for (int i = 0; i < 200; ++i) {
    const Vec3f a = sample_cosine_hemisphere({random.next_float(), random.next_float()});
    const Vec3f b = sample_cosine_hemisphere({random.next_float(), random.next_float()});
    const float metallic = random.next_float();
    const float roughness = 0.1F + 0.9F * random.next_float();
    const auto value = [&](Vec3f out, Vec3f in) {
      return pbr(out, {0.7F, 0.2F, 0.1F}, metallic, roughness).respond(in).value.x / in.z;
    };
    EXPECT_NEAR(value(a, b) / value(b, a), 1, 1e-3);
  }
}

TEST(Glass, ObeysFresnelAndSnell) {
  EXPECT_NEAR(refraction(1, 1.5F).reflectance, 0.04, 1e-7);
  // At Brewster's angle one polarisation vanishes, and the two rays are at right angles.
  const float brewster = std::atan(1.5F);
  EXPECT_NEAR(refraction(std::cos(brewster), 1.5F).reflectance, square(1.25 / 3.25) / 2, 1e-6);
  EXPECT_NEAR(refraction(std::cos(brewster), 1.5F).cosine, std::sin(brewster), 1e-6);
  EXPECT_EQ(refraction(0.7F, 1 / 1.5F).reflectance, 1);
}

}  // namespace
}  // namespace raywright
