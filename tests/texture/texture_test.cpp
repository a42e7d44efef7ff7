#include <gmock/gmock.h>

#include "support/rendering.h"
#include "support/statistics.h"
#include "support/textures.h"

namespace raywright {
namespace {

/// As a colour that is not cut off at 1.
Color emission_of(const std::string& texture, const TexturePointOf<float>& point) {
  const Material material = *lua_scene("material = rw.diffuse{ emission = " + texture + "}").root->material;
  return value_at(material, material.emission, point);
}

TEST(Textures, AGraphGivesWhatItsFormulaDoes) {
  const std::string graph =
      R"(rw.mixed{ rw.scaled{ rw.checker{ 0.5, 2 }, {1, 2, 3} }, rw.checker{ 8, 4, scale = {2, 1} },
    share = rw.scaled{ rw.checker{ 1, 0.5, scale = {1, 2} }, 0.5 } })";
  EXPECT_EQ(emission_of(graph, {{0.1F, 0.1F}}), (Color{0.5F, 1, 1.5F} * 0.5F + Color::all(8 * 0.5F)));
  EXPECT_EQ(emission_of(graph, {{0.8F, 0.2F}}), (Color{2, 4, 6} * 0.75F + Color::all(4 * 0.25F)));
}

TEST(Textures, AGridsLinesStraddleTheEdgesOfItsSquares) {
  const std::string grid = "rw.grid{ 1, 0, width = 0.2, scale = 2 }";
  for (const auto& [u, expected] :
       {std::pair{0.04F, 0.0F}, {0.06F, 1.0F}, {0.44F, 1.0F}, {0.46F, 0.0F}, {0.54F, 0.0F}}) {
    EXPECT_EQ(emission_of(grid, {{u, 0.25F}}).x, expected) << u;
    EXPECT_EQ(emission_of(grid, {{0.75F, u}}).x, expected) << u;
  }
}

TEST(Textures, AnImageIsSrgbOnlyWhereItEndsUpAsAColour) {
  const TempFolder folder;
  folder.write("a.png", encode_image(Image<Rgba8>({1, 1}, {51, 102, 153, 204}), ImageFormat::kPng));
  folder.write("b.pfm", encode_image(Image<Rgba>({1, 1}, {{0.25F, 7, 300}}), ImageFormat::kPfm));
  const auto seen = [&](const std::string& texture) {
    const Scene scene = load_scene(
        folder.write("a.lua", "return rw.scene{ material = rw.diffuse{ emission = " + texture + "} }"));
    return value_at(*scene.root->material, scene.root->material->emission);
  };
  EXPECT_NEAR(seen("rw.image 'a.png'").y, 0.1329, 1e-4);
  EXPECT_NEAR(seen("rw.mixed{ 0, rw.image 'a.png', share = 1 }").y, 0.1329, 1e-4);
  EXPECT_FLOAT_EQ(seen("rw.mixed{ 0, 1, share = rw.image 'a.png' }").x, 0.4F);
  EXPECT_FLOAT_EQ(seen("rw.image{ 'a.png', encoding = 'linear', channel = 'blue' }").x, 0.6F);
  EXPECT_FLOAT_EQ(seen("rw.image{ 'a.png', channel = 'alpha' }").x, 0.8F);
  EXPECT_EQ(seen("rw.image 'b.pfm'"), (Color{0.25F, 7, 300}));
}

TEST(MipMaps, EveryLevelKeepsTheMeanAtAnySize) {
  Random random(1);
  for (const Size size : {Size{16, 16}, {37, 5}, {1, 9}}) {
    Image<Color> image(size);
    double mean = 0;
    for (Color& pixel : image.pixels)
      mean += (pixel = Color::all(random.next_float())).x / static_cast<double>(size.area());
    const MipMap map(image);
    EXPECT_EQ(map.levels(false).back().size, (Size{1, 1}));
    for (const MipLevel& level : map.levels(false)) {
      Estimate own;
      for (const Color pixel : level.floats) own.add(pixel.x);
      EXPECT_NEAR(own.mean(), mean, 1e-6);
    }
  }
}

TEST(MipMaps, LightIsAveragedAndNotLevels) {
  Image<Rgba8> image({2, 1}, {0, 0, 0, 0});
  image.at(1, 0) = {255, 255, 255, 255};
  const MipMap map(image);
  EXPECT_EQ(map.levels(true)[1].bytes[0], (Rgba8{188, 188, 188, 128}));
  EXPECT_EQ(map.levels(false)[1].bytes[0], (Rgba8{128, 128, 128, 128}));
}

TEST(MipMaps, AConeBlursOnlyWhatIsNarrowerThanItBothWays) {
  // Stripes that are two texels wide.
  Image<Color> stripes({64, 64});
  for (size_t i = 0; i < stripes.pixels.size(); ++i) stripes.pixels[i] = Color::all(i % 4 < 2 ? 1 : 0);
  Material material{{.color = Color::all(1)}};
  material.textures.attach(material.color, texture_of(stripes));
  const auto seen = [&](float across, float along) {
    return value_at(material, material.color,
                    {.uv = {1.0F / 64, 0.5F}, .du = {across / 64, 0}, .dv = {0, along / 64}})
        .x;
  };
  EXPECT_EQ(seen(0, 0), 1);
  EXPECT_EQ(seen(3.9F, 3.9F), 1);
  EXPECT_EQ(seen(1, 1000), 1);
  EXPECT_EQ(seen(4.1F, 4.1F), 0.5F);
  EXPECT_EQ(seen(1e9F, 1e9F), 0.5F);
}

TEST(Noise, IsSmoothUnbiasedAndFiniteEverywhere) {
  Random random(4);
  Estimate values, squares;
  for (int i = 0; i < 50'000; ++i) {
    const Vec3f point = to_float(random_direction(random) * random.between(0, 60));
    const float value = gradient_noise(point, 7);
    values.add(value);
    squares.add(square(value));
    ASSERT_NEAR(gradient_noise(point + to_float(random_direction(random) * 1e-2), 7), value, 0.04);
  }
  EXPECT_NEAR(values.mean(), 0, 4 * values.standard_error());
  EXPECT_GT(squares.mean(), 0.02);
  EXPECT_EQ(gradient_noise(Vec3f{3, -8, 0}, 7), 0);
  // Across the seam where it repeats.
  EXPECT_NEAR(gradient_noise(Vec3f{-1e-4F, 0.3F, 0.6F}, 7), gradient_noise(Vec3f{1e-4F, 0.3F, 0.6F}, 7),
              1e-3);
  EXPECT_TRUE(
      is_finite(emission_of("rw.noise{ size = 1e-18, octaves = 16 }", {.position = Vec3f::all(1e18F)})));
}

}  // namespace
}  // namespace raywright
