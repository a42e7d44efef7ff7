#include <gtest/gtest.h>

#include <set>

#include "compile/materials.h"
#include "math/sobol.h"
#include "support/bsdf_probe.h"
#include "support/statistics.h"

namespace raywright {
namespace {

constexpr Color kWhite = Color::all(1);
constexpr double kFurnaceTolerance = 0.01;

/// A patch of one material at the origin, facing +z.
class Swatch {
 public:
  Swatch(const WidthProbes& width, const MaterialValues& values)
      : width_(width), material_{values}, other_{values} {
    // For the lanes between: the same kind of BSDF, but a delta one if it can be.
    other_.color = Color{0.1F, 0.2F, 0.3F};
    if (auto* glass = std::get_if<Glass>(&other_.bsdf)) glass->roughness = 0;
    if (auto* pbr = std::get_if<Pbr>(&other_.bsdf)) {
      pbr->base.roughness = pbr->clear_coat_roughness = 0;
      pbr->solid = !pbr->solid;
    }
    other_.ior = 2;
    MaterialList list(storage_);
    list.index_of(&material_);
    list.index_of(&other_);
    list.finish(world_);
  }

  std::unique_ptr<BsdfProbe> seen_from(Vec3f direction) const {
    return width_.make_bsdf(world_, surface(), -direction);
  }

  /// The BSDF over the square of the index on the viewer's side, which is what reciprocity keeps.
  float reduced(Vec3f out, Vec3f in) const {
    const Vertex vertex(world_, surface(), -out);
    const float index = out.z < 0 && material_.refracts() ? material_.ior : 1;
    return seen_from(out)->eval(vertex.frame.to_local(in)).value.x / std::abs(in.z) / square(index);
  }

  /// The share of the light that goes on, to either side.
  double albedo(float cosine) const {
    const Vec3f out{std::sqrt(1 - square(cosine)), 0, cosine};
    const float eta = Vertex(world_, surface(), -out).eta;
    const std::unique_ptr<BsdfProbe> bsdf = seen_from(out);
    Estimate sum;
    for (uint32_t i = 0; i < 16384; ++i) {
      const BsdfSample sample = bsdf->sample(Sampler(0, i, 0).pair(0));
      sum.add(sample.weight.y * (sample.in.z < 0 ? square(eta) : 1));
    }
    return sum.mean();
  }

 private:
  SurfacePoint surface() const {
    return {.position = {},
            .clearance = 0,
            .normal = {0, 0, 1},
            .shading_normal = {0, 0, 1},
            .uv_gradients = {Vec3f{1, 0, 0}, Vec3f{0, 1, 0}},
            .material = world_.materials.data()};
  }

  WidthProbes width_;
  Material material_, other_;
  Storage storage_;
  World world_;
};

class AtEachWidth : public testing::TestWithParam<WidthProbes> {};

INSTANTIATE_TEST_SUITE_P(Simd, AtEachWidth, testing::ValuesIn(supported_probes()),
                         [](const auto& info) { return std::string(info.param.name); });

TEST_P(AtEachWidth, TheFunctionsAreWithinAFewRoundings) {
  Random random(5);
  for (int i = 0; i < 20'000; ++i) {
    const float x = (2 * random.next_float() - 1) * std::exp2(mix(-20.0F, 6.0F, random.next_float()));
    const float y = 4 * random.next_float();
    const double size = std::abs(x);
    const std::array truths{std::exp(double{x}), std::expm1(double{x}), std::log(size),
                            std::pow(size, double{y})};
    const std::array<float, 4> values = GetParam().functions(x, y);
    // A power's error grows with its logarithm.
    const std::array roundings{4.0, 6.0, 6.0, 6 * (1 + std::abs(y * truths[2]))};
    for (size_t k = 0; k < truths.size(); ++k)
      ASSERT_NEAR(values[k], truths[k], roundings[k] * 0x1p-24 * std::abs(truths[k]) + 1e-37)
          << k << ": " << x;
  }
  EXPECT_EQ(GetParam().functions(0, 0)[3], 1);
  EXPECT_EQ(GetParam().functions(0, 2)[3], 0);
  EXPECT_EQ(GetParam().functions(-kInfinity, 0)[0], 0);
}

const std::vector<MaterialValues> kRoughMaterials{
    {Diffuse{}},
    {Translucent{Color::all(0.5F)}, Color::all(0.3F)},
    {Pbr{.base = {.roughness = 0.4F}}, Color{0.8F, 0.5F, 0.2F}},
    {PbrBase{.roughness = 0.7F, .metallic = 1}},
    {Glass{0.7F}, kWhite},
    {Phong{.highlight = Color::all(0.9F), .shininess = 12}},
    {Pbr{.base = {.metallic = 0.3F},
         .sheen = kWhite,
         .sheen_roughness = 0.5F,
         .clear_coat = 1,
         .clear_coat_roughness = 0.35F}},
    {Pbr{.transmission = 0.7F}},
    {Pbr{.base = {.roughness = 0.6F}, .transmission = 0.6F, .solid = true}},
    {DiffuseTransmission{}},
    {Pbr{.base = {.roughness = 0.4F, .metallic = 0.5F}, .anisotropy = 0.6F}},
    {Pbr{.base = {.roughness = 0.6F}, .transmission = 1, .solid = true, .anisotropy = 0.5F}},
    {Pbr{.base = {.metallic = 0.3F}, .transmission = 0.5F, .iridescence = 0.8F, .iridescence_ior = 2}},
    {Pbr{.diffuse_transmission = 0.6F}},
    {Conductor{.roughness = 0.5F}},
    {Conductor{.roughness = 0.4F,
               .facets = {.roughness_v = 0.7F, .is_beckmann = true, .is_separable = true}}},
    {Glass{.roughness = 0.7F, .facets = {.is_beckmann = true}, .regains_bounces = false}},
    {Plastic{.roughness = 0.5F}},
    {Plastic{.roughness = 0.5F, .facets = {.is_beckmann = true}, .deepens = false}},
    {Principled{.metallic = 0.3F, .anisotropy = 0.5F, .flatness = 0.5F, .sheen = 0.5F, .clear_coat = 1}},
};

/// Their papers' models are not reciprocal.
const std::vector<MaterialValues> kUnreciprocalMaterials{
    {Hair{.roughness = 0.5F, .azimuthal_roughness = 0.5F}},
    {Principled{.roughness = 0.7F, .transmission = 0.6F}},
};

std::vector<MaterialValues> all_rough_materials() {
  std::vector<MaterialValues> all = kRoughMaterials;
  all.insert(all.end(), kUnreciprocalMaterials.begin(), kUnreciprocalMaterials.end());
  return all;
}

TEST(Bsdfs, EveryKindIsTested) {
  // These have only delta lobes, which the furnace tests.
  std::set<size_t> kinds{AnyBsdf(Mirror{}).index(), AnyBsdf(ThinGlass{}).index()};
  for (const MaterialValues& material : all_rough_materials()) kinds.insert(material.bsdf.index());
  EXPECT_EQ(kinds.size(), kBsdfKinds);
}

TEST_P(AtEachWidth, SamplesFollowTheirPdfs) {
  const std::vector<MaterialValues> materials = all_rough_materials();
  for (size_t i = 0; i <= materials.size(); ++i) {
    // The last is rough glass again, from inside and past the critical angle.
    const bool inside = i == materials.size();
    const Swatch swatch(GetParam(), materials[inside ? 4 : i]);
    const std::unique_ptr<BsdfProbe> bsdf = swatch.seen_from({0.8F, 0, inside ? -0.6F : 0.6F});
    const auto sample = [&](Vec2f u) {
      const BsdfSample scatter = bsdf->sample(u);
      return scatter.pdf > 0 ? std::optional(scatter.in) : std::nullopt;
    };
    EXPECT_GT(chi_square_fit(sample, [&](Vec3f in) { return bsdf->eval(in).pdf; }),
              significance(static_cast<int>(materials.size())))
        << i;
  }
}

TEST_P(AtEachWidth, BsdfsAreReciprocal) {
  Random random(2);
  for (size_t i = 0; i < kRoughMaterials.size(); ++i) {
    const Swatch swatch(GetParam(), kRoughMaterials[i]);
    for (int pair = 0; pair < 200; ++pair) {
      const Vec3f a = to_float(random_direction(random));
      const Vec3f b = to_float(random_direction(random));
      EXPECT_NEAR(swatch.reduced(a, b), swatch.reduced(b, a), 2e-3 * swatch.reduced(a, b) + 1e-7) << i;
    }
  }
}

TEST_P(AtEachWidth, WhiteBsdfsLoseAndGainNoEnergyAtAnyRoughness) {
  for (const float roughness : {0.0F, 0.1F, 0.33F, 0.6F, 1.0F}) {
    const std::vector<MaterialValues> whites{
        {Diffuse{}, kWhite},
        {Mirror{}, kWhite},
        {DiffuseTransmission{}, kWhite},
        {Translucent{kWhite}, kWhite},
        {Pbr{.base = {.roughness = roughness}}, kWhite},
        {PbrBase{.roughness = roughness, .metallic = 1}, kWhite},
        {Pbr{.base = {.roughness = roughness}, .transmission = 1}, kWhite},
        {Pbr{.base = {.roughness = roughness}, .diffuse_transmission = 0.4F}, kWhite},
        {Glass{roughness}, kWhite},
        {ThinGlass{}, kWhite},
        {Conductor{.is_by_color = true}, kWhite},
        {Plastic{}, kWhite},
        {Hair{roughness, roughness}, kWhite},
        {Phong{.mirror = kWhite, .transmit = kWhite}, kWhite},
    };
    for (size_t i = 0; i < whites.size(); ++i) {
      const Swatch swatch(GetParam(), whites[i]);
      for (const float cosine : {0.1F, 0.5F, 1.0F, -0.7F})
        EXPECT_NEAR(swatch.albedo(cosine), 1, kFurnaceTolerance) << i << ' ' << roughness << ' ' << cosine;
    }
  }
}

TEST_P(AtEachWidth, LayersAndHighlightsNeverGainEnergyAndLoseLittle) {
  for (const float roughness : {0.0F, 0.3F, 1.0F}) {
    const std::vector<MaterialValues> whites{
        {Pbr{.clear_coat = 1, .clear_coat_roughness = roughness}, kWhite},
        {Pbr{.sheen = kWhite, .sheen_roughness = roughness}, kWhite},
        {Pbr{.base = {.roughness = roughness, .metallic = 1}, .anisotropy = 0.7F}, kWhite},
        {Pbr{.base = {.roughness = roughness, .metallic = 1}, .anisotropy = 1}, kWhite},
        {Pbr{.base = {.roughness = roughness, .metallic = 1}, .iridescence = 1}, kWhite},
        {Pbr{.base = {.roughness = roughness}, .iridescence = 0.7F}, kWhite},
        {Phong{.highlight = kWhite, .shininess = 10 + 100 * roughness}, kWhite},
    };
    for (size_t i = 0; i < whites.size(); ++i) {
      for (const float cosine : {0.1F, 0.5F, 1.0F}) {
        const double albedo = Swatch(GetParam(), whites[i]).albedo(cosine);
        EXPECT_LT(albedo, 1.01) << i << ' ' << roughness << ' ' << cosine;
        EXPECT_GT(albedo, 0.8) << i << ' ' << roughness << ' ' << cosine;
      }
    }
  }
}

TEST_P(AtEachWidth, TheFurnaceCatchesAPlantedLoss) {
  EXPECT_GT(std::abs(Swatch(GetParam(), {PbrBase{.metallic = 1}, Color::all(0.98F)}).albedo(0.9F) - 1),
            kFurnaceTolerance);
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
