#include "image/image_file.h"

#include <gmock/gmock.h>

#include <random>

#include "base/temp_folder.h"
#include "support/error_message.h"

namespace raywright {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kHdrHeader = "#?RADIANCE\n# A comment\nFORMAT=32-bit_rle_rgbe\n\n";

/// Eight pixels. Red and the exponent are runs, green is spelt out, and blue is some of each.
const std::string kHdrWithRuns = kHdrHeader +
                                 "-Y 1 +X 8\n\2\2\0\10"
                                 "\x88\x80"
                                 "\10\0\1\2\3\4\5\6\7"
                                 "\x87\0\1\x40"
                                 "\x88\x88"s;

/// Two rows of a pixel, the bottom one first: blue, green, red.
const std::string kTga =
    "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x18\0"
    "\1\2\3"
    "\4\5\6"s;

Image<Rgba8> noise(Size size, bool opaque) {
  std::mt19937 random(1);
  const auto level = [&] { return static_cast<uint8_t>(random()); };
  Image<Rgba8> image(size);
  for (Rgba8& pixel : image.pixels) pixel = {level(), level(), level(), opaque ? uint8_t{255} : level()};
  return image;
}

Image<Rgba> linear_ramp(Size size) {
  Image<Rgba> image(size);
  for (size_t i = 0; i < size.area(); ++i)
    image.pixels[i].color = Color{1e-7F, 0.1F, 1e6F} * static_cast<float>(i);
  return image;
}

Image<Color> read_radiance(std::string_view bytes) {
  const TempFolder folder;
  return read_radiance_image(folder.write("sky", bytes));
}

std::string refusal(std::string_view bytes) {
  return error_message([&] { read_radiance(bytes); });
}

TEST(ImageFile, TheExtensionPicksTheFormat) {
  EXPECT_EQ(image_format_for("a.b/c.JPEG"), ImageFormat::kJpeg);
  EXPECT_EQ(image_format_for("c.png.exr"), ImageFormat::kExr);
  EXPECT_EQ(error_message([] { image_format_for("out.docx"); }),
            "out.docx: unknown picture format .docx; use one of .png, .jpg, .jpeg, .webp, .exr, .pfm");
  EXPECT_THAT(error_message([] { image_format_for("png"); }), StartsWith("png: no extension"));
}

TEST(ImageFile, PngIsLosslessAndHasAlphaOnlyIfNeeded) {
  constexpr size_t kColorTypeOffset = 25;
  // The largest takes more than one chunk.
  for (const Size size : {Size{1, 1}, Size{3, 70}, Size{700, 520}}) {
    for (const bool opaque : {true, false}) {
      const Image<Rgba8> image = noise(size, opaque);
      const std::string file = encode_image(image, ImageFormat::kPng);
      const Image<Rgba8> decoded = decode_image(file, "a.png");
      EXPECT_EQ(decoded.size, size);
      EXPECT_TRUE(decoded.pixels == image.pixels);
      EXPECT_EQ(file[kColorTypeOffset], opaque ? 2 : 6);
    }
  }
}

TEST(ImageFile, PngIsTaggedSrgbAndCarriesTheStandardChecksums) {
  const std::string file = encode_image(noise({2, 2}, true), ImageFormat::kPng);
  EXPECT_THAT(file, HasSubstr("\0\0\0\1sRGB\0\xae\xce\x1c\xe9"s));
  EXPECT_TRUE(file.ends_with("\0\0\0\0IEND\xae\x42\x60\x82"s));
}

TEST(ImageFile, JpegKeepsColourStripesAPixelWide) {
  Image<Rgba8> image({17, 9});
  for (size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = i % 2 == 0 ? Rgba8{200, 40, 40} : Rgba8{40, 40, 200};
  const Image<Rgba8> decoded = decode_image(encode_image(image, ImageFormat::kJpeg), "a.jpg");
  ASSERT_EQ(decoded.size, image.size);
  for (size_t i = 0; i < image.pixels.size(); ++i) EXPECT_NEAR(decoded.pixels[i].r, image.pixels[i].r, 16);
}

TEST(ImageFile, WebpKeepsAlphaExactlyAndColourClosely) {
  Image<Rgba8> image({15, 17}, {200, 100, 30});
  for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i].a = static_cast<uint8_t>(i + 1);
  const Image<Rgba8> decoded = decode_image(encode_image(image, ImageFormat::kWebp), "a.webp");
  ASSERT_EQ(decoded.size, image.size);
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    EXPECT_EQ(decoded.pixels[i].a, i + 1);
    EXPECT_NEAR(decoded.pixels[i].r, 200, 3);
    EXPECT_NEAR(decoded.pixels[i].b, 30, 3);
  }
}

TEST(ImageFile, ASizeThatTheFormatCannotHoldIsRefused) {
  check_encodable({16383, 1}, ImageFormat::kWebp);
  EXPECT_THAT(error_message([] {
                check_encodable({16384, 1}, ImageFormat::kWebp);
              }),
              HasSubstr("at most 16383"));
  EXPECT_THAT(error_message([] { encode_image(Image<Rgba8>(), ImageFormat::kPng); }), HasSubstr("0x0"));
}

TEST(ImageFile, LinearFormatsKeepEveryBit) {
  const Image<Rgba> image = linear_ramp({3, 300});
  for (const ImageFormat format : {ImageFormat::kExr, ImageFormat::kPfm}) {
    const Image<Color> decoded = read_radiance(encode_image(image, format));
    EXPECT_EQ(decoded.size, image.size);
    EXPECT_TRUE(std::ranges::equal(decoded.pixels, image.pixels, {}, {}, &Rgba::color));
  }
}

TEST(ImageFile, ExrHasAlphaOnlyIfNeeded) {
  const std::string float_channel_a = "A\0\2\0\0\0"s;
  Image<Rgba> image({2, 1});
  EXPECT_THAT(encode_image(image, ImageFormat::kExr), testing::Not(HasSubstr(float_channel_a)));
  image.pixels[1].alpha = 0.5F;
  EXPECT_THAT(encode_image(image, ImageFormat::kExr), HasSubstr(float_channel_a));
}

TEST(ImageFile, PfmRunsBottomUpInEitherByteOrder) {
  const auto two_above_one = ElementsAre(Color::all(2), Color::all(1));
  EXPECT_THAT(read_radiance("Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s).pixels, two_above_one);
  EXPECT_THAT(read_radiance("Pf\r\n1 2\r\n-1\r\n\0\0\x80\x3f\0\0\0\x40"s).pixels, two_above_one);
}

TEST(ImageFile, HdrRowsArePlainOrRuns) {
  EXPECT_THAT(read_radiance(kHdrHeader + "-Y 2 +X 1\n\x80\x40\x20\x81\xff\xff\xff\0"s).pixels,
              ElementsAre(Color{1, 0.5F, 0.25F}, Color{}));
  const Image<Color> image = read_radiance(kHdrWithRuns);
  ASSERT_EQ(image.size, (Size{8, 1}));
  EXPECT_EQ(image.at(3, 0), (Color{128, 3, 0}));
  EXPECT_EQ(image.at(7, 0), (Color{128, 7, 64}));
}

TEST(ImageFile, TgaIsTurnedUpright) {
  EXPECT_THAT(decode_image(kTga, "a.tga").pixels, ElementsAre(Rgba8{6, 5, 4}, Rgba8{3, 2, 1}));
}

TEST(ImageFile, RadianceIsLinearFiniteAndNotNegative) {
  const Image<Rgba> wild({1, 1}, {{-1, std::nanf(""), kInfinity}});
  EXPECT_EQ(read_radiance(encode_image(wild, ImageFormat::kExr)).at(0, 0), (Color{0, 0, 65504}));
  const Color color =
      read_radiance(encode_image(Image<Rgba8>({1, 1}, {0, 128, 255}), ImageFormat::kPng)).at(0, 0);
  EXPECT_LT(length(color - Color{0, 0.2158605F, 1}), 1e-6F);
}

TEST(ImageFile, AFileCutShortIsRefusedByName) {
  const Image<Rgba8> levels = noise({16, 16}, true);
  const Image<Rgba> linear = linear_ramp({4, 4});
  for (const std::string& file :
       {encode_image(levels, ImageFormat::kPng), encode_image(levels, ImageFormat::kJpeg),
        encode_image(levels, ImageFormat::kWebp), encode_image(linear, ImageFormat::kExr),
        encode_image(linear, ImageFormat::kPfm), kHdrWithRuns, kTga}) {
    for (size_t eighths = 0; eighths < 8; ++eighths) {
      EXPECT_THAT(refusal(file.substr(0, file.size() * eighths / 8)), HasSubstr("sky: "))
          << file.substr(0, 4);
    }
  }
}

TEST(ImageFile, AHeaderIsNotTakenAtItsWord) {
  EXPECT_THAT(refusal("PF\n16000 16000\n-1\n1234"), HasSubstr("cut short"));
  EXPECT_THAT(refusal("PF\n1 2\n-1\r"), HasSubstr("header is damaged"));
  EXPECT_THAT(refusal("PF\n60000 60000\n-1\n1234"), HasSubstr("over the limit"));
  EXPECT_THAT(refusal("PF\n-1 -1\n-1\n1234"), HasSubstr("no pixels"));
  EXPECT_THAT(refusal(kHdrHeader + "-Y 16000 +X 16000\n1234"), HasSubstr("cut short"));
  EXPECT_THAT(refusal(kHdrHeader + "-Y 1 +X 8\n\2\2\0\10\x89\1"s), HasSubstr("does not fit"));
  EXPECT_THAT(refusal(std::string(kTga).replace(12, 4, "\xff\xff\xff\xff")), HasSubstr("over the limit"));
  EXPECT_THAT(refusal("<!DOCTYPE html>"), HasSubstr("not a picture"));
}

TEST(Png, AChunkThatClaimsMoreThanTheFileHoldsIsRefusedUnread) {
  std::string bytes = encode_image(Image<Rgba8>({4, 4}), ImageFormat::kPng);
  bytes.replace(bytes.find("IDAT") - 4, 4, "\x7f\xff\xff\xf0");
  EXPECT_EQ(error_message([&] { decode_image(bytes, "a.png"); }), error_message([&] {
              decode_image(encode_image(Image<Rgba8>({4, 4}), ImageFormat::kPng).substr(0, 60), "a.png");
            }));
}

}  // namespace
}  // namespace raywright
