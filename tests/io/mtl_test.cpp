// MTL as its various writers mean it, and the normals of OBJ and PLY.
#include "io/model_test.h"
#include "math/unit_vector.h"
#include "scene/shading_mesh.h"

namespace raywright {
namespace {

class MtlTest : public ModelTest {
 protected:
  Material material(const std::string& statements, const std::string& header = "",
                    const std::string& use = "usemtl it\n") {
    folder_.write("model/a.mtl", header + "newmtl it\n" + statements + "\n");
    return *material_of(
        load_mesh("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n" + use + "f 1/1 2/1 3/1\n"), 0);
  }

  void write_row(const std::string& name, const std::vector<Rgba8>& pixels) {
    Image<Rgba8> image({static_cast<int>(pixels.size()), 1});
    image.pixels = pixels;
    folder_.write("model/" + name, encode_image(image, ImageFormat::kPng));
  }

  static ImageTexture image_on(const Material& material, const Input<float>& input) {
    return std::get<ImageTexture>(material.textures[input].texture->node);
  }

  static const Pbr& pbr_in(const Material& material) { return std::get<Pbr>(material.bsdf); }

  /// At the first corner of each triangle; zero where it is flat.
  static std::vector<Vec3f> first_normals(const Mesh& mesh) {
    const ShadingMesh shading = prepare_for_shading(mesh);
    std::vector<Vec3f> normals(shading.triangles.size());
    for (size_t i = 0; i < shading.normals.size(); ++i) {
      if (shading.normals[i][0] != kNoUnitVector) normals[i] = unpack_unit_vector(shading.normals[i][0]);
    }
    return normals;
  }

  static testing::Matcher<Vec3f> along(Vec3f direction) {
    return testing::Truly([direction](Vec3f found) { return length(found - normalize(direction)) < 1e-3; });
  }

  static constexpr const char* kBlender = "# Blender 4.2.0 MTL File: 'None'\n";
  /// For faces 1 2 3 and 1 4 2, which face +z and +y.
  const std::string fold_ = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
};

TEST_F(MtlTest, DissolveAndTransparencyGiveAlpha) {
  for (const auto& [statements, alpha] :
       std::vector<std::pair<std::string, float>>{{"d 0.25", 0.25},
                                                  {"Tr 0.25", 0.75},
                                                  {"d 1\nTr 1", 1},
                                                  {"Tr 0\nd 0.5", 0.5},
                                                  {"Tr 1", 1},
                                                  {"d -halo 0.5", 0.5},
                                                  {"d 0", 1},
                                                  {"d 0\nnewmtl other", 0}}) {
    const Material own = material(statements);
    EXPECT_EQ(std::pair(own.alpha.value, own.uses_alpha), std::pair(alpha, alpha < 1)) << statements;
  }
}

TEST_F(MtlTest, AnImagesAlphaCutsHolesIfItHasOne) {
  using enum ImageTexture::Channel;
  write_row("grey.png", {{0, 0, 0}, {255, 255, 255}});
  write_row("leaf.png", {{9, 99, 9, 0}, {9, 99, 9, 255}});
  write_row("padded.png", {{9, 99, 9, 0}});
  for (const auto& [statements, channel] : std::vector<std::pair<std::string, ImageTexture::Channel>>{
           {"map_d grey.png", kAll},
           {"map_d leaf.png", kAlpha},
           {"map_Kd leaf.png", kAlpha},
           {"map_d -imfchan r leaf.png", kRed},
           {"map_Kd leaf.png\nmap_d grey.png\nd 0\nnewmtl other", kAll}}) {
    const Material own = material(statements);
    ASSERT_TRUE(own.uses_alpha) << statements;
    EXPECT_EQ(std::pair(own.alpha.value, image_on(own, own.alpha).channel), std::pair(1.0F, channel))
        << statements;
  }
  for (const std::string statements :
       {"map_Kd grey.png", "map_Kd grey.png\nmap_d grey.png", "map_Kd padded.png"})
    EXPECT_FALSE(material(statements).uses_alpha) << statements;
}

TEST_F(MtlTest, EachMapHasItsOwnOptionsAndReplacesItsNumber) {
  write_row("a.png", {{7, 7, 7}});
  const Material own =
      material("Pr 0.2\nPm 0\nmap_Pr -clamp on -s 2 3 a.png\nmap_Pm -o 0.5 a.png\nmap_Ke a.png");
  const PbrBase& base = pbr_in(own).base;
  EXPECT_EQ(std::tuple(base.roughness.value, base.metallic.value, own.emission.value),
            std::tuple(1, 1, Color::all(1)));
  constexpr auto kClamp = TextureLayout::Wrap::kClamp;
  EXPECT_EQ(image_on(own, base.roughness).layout, (TextureLayout{{2, 0}, {0, 3}, {}, kClamp, kClamp}));
  EXPECT_EQ(image_on(own, base.metallic).layout, (TextureLayout{.origin = {0.5F, 0}}));
  EXPECT_TRUE(own.emission.is_textured());
  EXPECT_FALSE(material("Ke 1 1 1\nmap_Ke missing.png").emits());
}

TEST_F(MtlTest, ABumpMapHoldsNormalsOrHeights) {
  const auto second_pixel = [&](const std::string& statement) {
    const Material own = material(statement);
    return std::pair(std::get<Image<Rgba8>>(own.textures[own.normal_map].texture->image->image()).at(1, 0),
                     own.normal_map.value);
  };
  write_row("normals.png", {{128, 128, 255}, {191, 128, 238}});
  EXPECT_EQ(second_pixel("map_Bump -bm 0.5 normals.png"), std::pair(Rgba8{191, 128, 238}, 0.5F));
  EXPECT_EQ(second_pixel("norm normals.png"), std::pair(Rgba8{191, 128, 238}, 1.0F));
  // It rises by 3/8 of four pixels over two, so the normal is (-3, 0, 4) / 5.
  write_row("heights.png", {{10, 10, 10}, {50, 50, 50}, {106, 106, 106}});
  EXPECT_EQ(second_pixel("bump heights.png").first, (Rgba8{52, 128, 229}));
}

TEST_F(MtlTest, MetalsAndGlassGoByWhoWroteThem) {
  const std::string metal = "Ka 0.5 0.5 0.5\nKd 0.9 0.6 0.2\nKs 0.5 0.5 0.5\nillum 3";
  EXPECT_EQ(pbr_in(material(metal, kBlender)).base.metallic, 0.5F);
  EXPECT_EQ(pbr_in(material(metal)).base.metallic, 0);
  EXPECT_EQ(pbr_in(material("Ka 1 1 1\nillum 2", kBlender)).base.metallic, 0);
  EXPECT_EQ(material("Kd 0.1 0.1 0.1\nKs 0.9 0.6 0.2\nillum 3").color.value, (Color{0.9F, 0.6F, 0.2F}));
  EXPECT_FALSE(material("Tf 1 1 1\nNi 1.5\nillum 4").refracts());
  EXPECT_TRUE(material("Tf 1 1 1\nNi 1.5\nillum 7").refracts());
  EXPECT_TRUE(material("Tf 1 1 1\nillum 2", kBlender).refracts());
}

TEST_F(MtlTest, ALibrarysOnlyMaterialNeedsNoUsemtl) {
  EXPECT_EQ(material("Kd 0 1 0", "", "").color.value, kGreen);
}

TEST_F(MtlTest, StoredNormalsComeFirstAndThenSmoothingGroups) {
  const auto normals = [&](const std::string& faces) {
    return first_normals(load_mesh("a.obj", fold_ + faces));
  };
  EXPECT_THAT(normals("vn 0 1 3\ns off\nf 1//1 2//1 3//1\nf 1 4 2\n"),
              ElementsAre(along({0, 1, 3}), along({0, 1, 0})));
  EXPECT_THAT(normals("vn 0 -1 -3\nf 1//-1 2//-1 3//-1\n"), ElementsAre(along({0, 1, 3})));
  EXPECT_THAT(normals("s 7\nf 1 2 3\ns 2\ns 7\nf 1 4 2\n"), testing::Each(along({0, 1, 1})));
  EXPECT_THAT(normals("s 1\nf 1 2 3\ns 2\nf 1 4 2\n"), ElementsAre(along({0, 0, 1}), along({0, 1, 0})));
  EXPECT_EQ(load_mesh("a.obj", fold_ + "s off\nf 1 2 3\n").crease_angle, 0);
  // Normals that say nothing leave it to the shape.
  EXPECT_TRUE(
      needs_normals_found(load_mesh("a.obj", fold_ + "vn 0 0 0\nvn nan -nan(ind) 0\nf 1//1 2//2 3//1\n")));
}

TEST_F(MtlTest, APlyKeepsItsNormals) {
  const Mesh mesh = load_mesh(
      "a.ply",
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
      "property float nx\nproperty float ny\nproperty float nz\nelement face 1\nproperty list uchar int "
      "vertex_indices\nend_header\n"
      "0 0 0 2 0 6\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 0 1 2\n");
  EXPECT_THAT(first_normals(mesh), ElementsAre(along({1, 0, 3})));
}

}  // namespace
}  // namespace raywright
