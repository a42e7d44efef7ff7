// KHR_meshopt_compression, KHR_texture_basisu, and the other kinds of picture that a glTF file may hold.
#include <meshoptimizer.h>

#include "image/texture_file.h"
#include "io/gltf/compression.h"
#include "io/gltf_test.h"
#include "support/error_message.h"
#include "support/ktx2.h"

namespace raywright {
namespace {

/// A stream of version 1 in which all elements are alike, so that each block is just its control bytes.
std::string unchanging_stream(const std::string& element, size_t blocks) {
  const size_t channels = element.size() / 4;
  std::string tail = element + std::string(channels, 0);
  tail.insert(0, 24 - tail.size(), 0);
  return "\xa1" + std::string(blocks * channels, '\xaa') + tail;
}

class Meshopt1 : public GltfTest {
 protected:
  void SetUp() override {
    if (MESHOPTIMIZER_VERSION >= 1000) return;
    EXPECT_THAT(error_message([] { unpacked("four", 1, "NONE"); }), HasSubstr("needs meshoptimizer 1.0"));
    GTEST_SKIP() << "needs meshoptimizer 1.0";
  }

  static std::string unpacked(const std::string& element, size_t count, const std::string& filter) {
    const auto extension = std::make_shared<nlohmann::json>(nlohmann::json{
        {"byteStride", element.size()}, {"count", count}, {"mode", "ATTRIBUTES"}, {"filter", filter}});
    return gltf::unpack_meshopt(gltf::Json(extension), unchanging_stream(element, (count + 255) / 256));
  }
};

TEST_F(Meshopt1, AFileMayRequireIt) {
  const std::string packed = unchanging_stream(bytes_of(1.0F) + bytes_of(2.0F) + bytes_of(3.0F), 1);
  file_.add_view(packed);
  file_.set("/buffers/1", R"({"byteLength": 36})").set("/bufferViews/0/buffer", 1);
  file_.set("/extensionsRequired", R"(["KHR_meshopt_compression"])");
  const std::string place = "/bufferViews/0/extensions/KHR_meshopt_compression";
  file_.set(place, R"({"buffer": 0, "byteOffset": 36, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES"})");
  file_.set(place + "/byteLength", packed.size());
  EXPECT_THAT(corners_in(scene()), AllOf(testing::SizeIs(3), testing::Each(Vec3d{1, 2, 3})));
  EXPECT_THAT(warnings_, IsEmpty());
  EXPECT_THAT(refusal("a.glb", file_.set(place + "/count", 4'000'000'000).glb()), HasSubstr("truncated"));
  file_.set(place + "/count", 3).set(place + "/byteLength", packed.size() - 1);
  EXPECT_THAT(refusal("a.glb", file_.glb()), HasSubstr("KHR_meshopt_compression is damaged"));
}

TEST_F(Meshopt1, ItShrinksFurtherThanVersion0Can) {
  EXPECT_TRUE(unpacked("xxxx", 256'000, "NONE") == std::string(1'024'000, 'x'));
}

TEST_F(Meshopt1, TheColorFilterUndoesYCoCg) {
  // Y = 100, Co = 20 and Cg = -10. The highest bit of alpha says that each has 8.
  EXPECT_EQ(unpacked("\x64\x14\xf6\xff", 1, "COLOR"), (std::string{char(130), 90, 90, char(255)}));
}

class GltfPictures : public GltfTest {
 protected:
  AnyImage base_color_image() {
    const Material shown = material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    return shown.textures[shown.color].texture->image->image();
  }
};

TEST_F(GltfPictures, Ktx2ComesBeforeItsFallbackIfItCanBeDecoded) {
  constexpr Rgba8 kFallback{1, 1, 1}, kOwn{9, 8, 7};
  file_.add_texture({kFallback});
  file_.set("/images/1/bufferView", file_.add_view(uastc_file({4, 4}, {kOwn}).bytes()));
  file_.set("/textures/0/extensions/KHR_texture_basisu/source", 1)
      .set("/extensionsRequired", R"(["KHR_texture_basisu"])");
  EXPECT_EQ(std::get<Image<Rgba8>>(base_color_image()).at(0, 0), can_decode_ktx2() ? kOwn : kFallback);
  EXPECT_THAT(warnings_, IsEmpty());
}

TEST_F(GltfPictures, AnExrKeepsItsFloats) {
  constexpr Color kColor{0.001F, 0.5F, 3};
  file_.set("/images/0/bufferView",
            file_.add_view(encode_image(Image<Rgba>({1, 1}, {kColor}), ImageFormat::kExr)));
  file_.set("/textures/0/source", 0);
  EXPECT_EQ(std::get<Image<Color>>(base_color_image()).at(0, 0), kColor);
}

}  // namespace
}  // namespace raywright
