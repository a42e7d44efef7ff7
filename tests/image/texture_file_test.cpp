// The kinds of picture that are only read: TIFF, KTX2, and the JPEG, EXR and Radiance files of other
// programs.
#include "image/texture_file.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <gmock/gmock.h>
#include <jpeglib.h>
#include <tiffio.h>

#include "base/temp_folder.h"
#include "support/error_message.h"
#include "support/ktx2.h"

namespace raywright {
namespace {

using namespace std::string_literals;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

Image<Rgba8> levels_in(std::string_view bytes) {
  return std::get<Image<Rgba8>>(decode_texture(bytes, "a"));
}

Image<Color> floats_in(std::string_view bytes) {
  return std::get<Image<Color>>(decode_texture(bytes, "a"));
}

std::string fault_of(std::string_view bytes) {
  return error_message([&] { decode_texture(bytes, "a"); });
}

testing::Matcher<Color> close_to(Color color, float margin) {
  const auto near = [&](float value) { return testing::FloatNear(value, margin); };
  return testing::FieldsAre(near(color.x), near(color.y), near(color.z));
}

struct JpegStyle {
  J_COLOR_SPACE stored = JCS_YCbCr;
  bool is_progressive = false;
  int restart_rows = 0;
};

/// 32 pixels square, of four samples each: RGBX, or inks.
std::string jpeg_file(JpegStyle style, const std::function<Rgba8(int x, int y)>& pixel_at) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct encoder{};
  encoder.err = jpeg_std_error(&errors);
  jpeg_create_compress(&encoder);
  std::string file(1 << 16, 0);
  auto* bytes = reinterpret_cast<unsigned char*>(file.data());
  unsigned long size = file.size();
  jpeg_mem_dest(&encoder, &bytes, &size);
  encoder.image_width = encoder.image_height = 32;
  encoder.input_components = 4;
  encoder.in_color_space = style.stored == JCS_YCbCr ? JCS_EXT_RGBX : JCS_CMYK;
  jpeg_set_defaults(&encoder);
  jpeg_set_colorspace(&encoder, style.stored);
  jpeg_set_quality(&encoder, 100, TRUE);
  encoder.restart_in_rows = style.restart_rows;
  if (style.is_progressive) jpeg_simple_progression(&encoder);
  jpeg_start_compress(&encoder, TRUE);
  for (int y = 0; y < 32; ++y) {
    std::array<Rgba8, 32> row;
    for (int x = 0; x < 32; ++x) row[x] = pixel_at(x, y);
    JSAMPROW start = &row[0].r;
    jpeg_write_scanlines(&encoder, &start, 1);
  }
  jpeg_finish_compress(&encoder);
  jpeg_destroy_compress(&encoder);
  return file.substr(0, size);
}

Rgba8 speckle(int x, int y) {
  return {static_cast<uint8_t>(x * 37 + y * y), static_cast<uint8_t>(x * y * 11),
          static_cast<uint8_t>(y * 53)};
}

TEST(Jpeg, FaultsThatCostNoPixelsAreOverlooked) {
  for (const JpegStyle style : {JpegStyle{}, {.is_progressive = true}, {.restart_rows = 1}}) {
    const std::string whole = jpeg_file(style, speckle);
    const size_t end = whole.size() - 2;
    for (const std::string& file :
         {whole.substr(0, end), whole + "trailer\xff\1", std::string(whole).insert(end, 20, 0),
          std::string(whole).insert(whole.find("\xff\xda"), 2, 0)})
      EXPECT_TRUE(levels_in(file) == levels_in(whole));
  }
}

TEST(Jpeg, OneThatIsCutAnywhereElseIsRefused) {
  for (const JpegStyle style : {JpegStyle{}, {.is_progressive = true}, {.restart_rows = 1}}) {
    // A fault that is overlooked must not hide the cut.
    std::string whole = jpeg_file(style, speckle);
    whole.insert(whole.find("\xff\xda"), 2, 0);
    for (size_t size = 2; size < whole.size() - 2; ++size)
      ASSERT_EQ(fault_of(whole.substr(0, size)), "a: the picture is cut short")
          << size << " of " << whole.size();
  }
}

TEST(Jpeg, AScanMayEndEarlyOnlyInItsLastRow) {
  const std::string whole = jpeg_file({}, speckle);
  EXPECT_EQ(levels_in(whole.substr(0, whole.size() - 9) + "\xff\xd9").at(3, 3), levels_in(whole).at(3, 3));
  EXPECT_THAT(fault_of(whole.substr(0, whole.find("\xff\xda") + 99) + "\xff\xd9"), HasSubstr("cut short"));
}

TEST(Jpeg, InksAreInvertedIfAdobesMarkerIsThere) {
  const auto inks = [](int, int) { return Rgba8{255, 102, 0, 204}; };
  std::string file = jpeg_file({JCS_CMYK}, inks);
  EXPECT_THAT(levels_in(file).pixels, Each(Rgba8{204, 82, 0}));
  EXPECT_NEAR(levels_in(jpeg_file({JCS_YCCK}, inks)).at(0, 0).g, 82, 1);
  EXPECT_THAT(levels_in(file.replace(file.find("Adobe"), 5, "other")).pixels, Each(Rgba8{0, 31, 51}));
}

struct TiffStyle {
  int photometric, samples;
  std::optional<uint16_t> extra{};
  int width = 1, compression = COMPRESSION_LZW, corner = ORIENTATION_TOPLEFT;
  bool has_planes = false, has_tiles = false;
  const char* mode = "w";
};

/// The samples come pixel by pixel. Strips have 2 rows, and tiles are 16 pixels square.
template <typename Sample>
std::string tiff_file(TiffStyle style, const std::vector<Sample>& samples) {
  const TempFolder folder;
  TIFF* tiff = TIFFOpen((folder.path() / "a").c_str(), style.mode);
  const int height = static_cast<int>(samples.size()) / style.samples / style.width;
  const Size block = style.has_tiles ? Size{16, 16} : Size{style.width, 2};
  const std::vector<std::pair<uint32_t, int>> fields{
      {TIFFTAG_IMAGEWIDTH, style.width},
      {TIFFTAG_IMAGELENGTH, height},
      {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Sample)},
      {TIFFTAG_SAMPLEFORMAT, std::is_integral_v<Sample> ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP},
      {TIFFTAG_SAMPLESPERPIXEL, style.samples},
      {TIFFTAG_PHOTOMETRIC, style.photometric},
      {TIFFTAG_COMPRESSION, style.compression},
      {TIFFTAG_ORIENTATION, style.corner},
      {TIFFTAG_PLANARCONFIG, style.has_planes ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
      {style.has_tiles ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, block.height}};
  for (const auto& [tag, value] : fields) TIFFSetField(tiff, tag, value);
  if (style.has_tiles) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, block.width);
  if (style.extra) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &*style.extra);
  std::array<uint16_t, 256> red{0xffff}, green{0, 0x8080}, blue{0, 0x4040};
  if (style.photometric == PHOTOMETRIC_PALETTE)
    TIFFSetField(tiff, TIFFTAG_COLORMAP, red.data(), green.data(), blue.data());

  const int together = style.has_planes ? 1 : style.samples;
  int number = 0;
  for (int first = 0; first < style.samples; first += together) {
    for (int top = 0; top < height; top += block.height) {
      for (int left = 0; left < style.width; left += block.width) {
        std::vector<Sample> piece;
        for (int y = top; y < top + block.height && (style.has_tiles || y < height); ++y) {
          for (int x = left; x < left + block.width; ++x) {
            const Sample* pixel =
                &samples[((y % height) * style.width + x % style.width) * style.samples + first];
            piece.insert(piece.end(), pixel, pixel + together);
          }
        }
        (style.has_tiles ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, number++, piece.data(),
                                                                         piece.size() * sizeof(Sample));
      }
    }
  }
  TIFFClose(tiff);
  return read_file(folder.path() / "a");
}

TEST(Tiff, EveryLayoutGivesTheSamePixels) {
  Image<Rgba8> image({19, 21});
  std::vector<uint16_t> samples;
  for (int i = 0; i < 19 * 21; ++i) {
    Rgba8& pixel = image.pixels[i] = speckle(i % 19, i / 19);
    pixel.a = static_cast<uint8_t>(i);
    for (const int level : {pixel.r, pixel.g, pixel.b, pixel.a}) samples.push_back(level * 257 ^ 1);
  }
  for (const char* mode : {"wl", "wb", "w8"}) {
    for (const int layout : {0, 1, 2, 3}) {
      const TiffStyle style{.photometric = PHOTOMETRIC_RGB,
                            .samples = 4,
                            .extra = EXTRASAMPLE_UNASSALPHA,
                            .width = 19,
                            .has_planes = layout % 2 == 1,
                            .has_tiles = layout >= 2,
                            .mode = mode};
      EXPECT_TRUE(levels_in(tiff_file(style, samples)) == image) << mode << layout;
    }
  }
}

TEST(Tiff, GreyPalettesInksAndAlpha) {
  const auto pixels = [](TiffStyle style, const std::vector<uint8_t>& samples) {
    return levels_in(tiff_file(style, samples)).pixels;
  };
  EXPECT_THAT(pixels({PHOTOMETRIC_MINISWHITE, 1}, {55}), ElementsAre(Rgba8{200, 200, 200}));
  EXPECT_THAT(pixels({PHOTOMETRIC_MINISBLACK, 2, EXTRASAMPLE_UNSPECIFIED}, {55, 3}),
              ElementsAre(Rgba8{55, 55, 55, 3}));
  EXPECT_THAT(pixels({PHOTOMETRIC_RGB, 4, EXTRASAMPLE_ASSOCALPHA}, {51, 10, 0, 51}),
              ElementsAre(Rgba8{255, 50, 0, 51}));
  EXPECT_THAT(pixels({PHOTOMETRIC_PALETTE, 1}, {1, 0}), ElementsAre(Rgba8{0, 128, 64}, Rgba8{255, 0, 0}));
  EXPECT_THAT(pixels({PHOTOMETRIC_PALETTE, 2, EXTRASAMPLE_UNASSALPHA}, {0, 9}),
              ElementsAre(Rgba8{255, 0, 0, 9}));
  EXPECT_THAT(pixels({PHOTOMETRIC_SEPARATED, 4}, {255, 0, 55, 0}), ElementsAre(Rgba8{0, 255, 200}));
}

TEST(Tiff, FloatsAreLinearAndUnbounded) {
  EXPECT_THAT(floats_in(tiff_file<float>({PHOTOMETRIC_RGB, 3}, {0.001F, 40, -1})).pixels,
              ElementsAre(Color{0.001F, 40, 0}));
  EXPECT_THAT(floats_in(tiff_file<Imath::half>({PHOTOMETRIC_MINISBLACK, 1}, {2.5F})).pixels,
              ElementsAre(Color::all(2.5F)));
  EXPECT_THAT(
      levels_in(tiff_file<double>({PHOTOMETRIC_MINISBLACK, 2, EXTRASAMPLE_UNASSALPHA}, {0.2158605, 0.2}))
          .pixels,
      ElementsAre(Rgba8{128, 128, 128, 51}));
}

TEST(Tiff, IsSetUpright) {
  const auto first_place = [](int photometric, int corner) {
    const Image<Rgba8> image = levels_in(tiff_file<uint8_t>(
        {.photometric = photometric, .samples = 1, .width = 2, .corner = corner}, {0, 1, 1, 1}));
    return std::ranges::find(image.pixels, 0, &Rgba8::g) - image.pixels.begin();
  };
  for (const int photometric : {PHOTOMETRIC_MINISBLACK, PHOTOMETRIC_PALETTE}) {
    EXPECT_EQ(first_place(photometric, ORIENTATION_TOPRIGHT), 1);
    EXPECT_EQ(first_place(photometric, ORIENTATION_BOTLEFT), 2);
    EXPECT_EQ(first_place(photometric, ORIENTATION_BOTRIGHT), 3);
  }
}

TEST(Tiff, OneThatIsCutShortOrClaimsTooMuchIsRefused) {
  std::string file = tiff_file(
      TiffStyle{.photometric = PHOTOMETRIC_MINISBLACK, .samples = 1, .compression = COMPRESSION_NONE},
      std::vector<uint8_t>(2, 7));
  // The last four bytes only say that no other picture follows.
  for (size_t size = 4; size < file.size() - 4; ++size)
    EXPECT_EQ(fault_of(file.substr(0, size)), "a: the picture is cut short") << size;
  const std::string strip_offset_tag = "\x11\1\4\0\1\0\0\0"s;
  EXPECT_EQ(fault_of(std::string(file).replace(file.find(strip_offset_tag) + 8, 4,
                                               bytes_of<uint32_t>(file.size() - 1))),
            "a: the picture is cut short");
  const std::string width_tag = "\0\1\3\0\1\0\0\0"s;
  EXPECT_THAT(fault_of(file.replace(file.find(width_tag), 12, "\0\1\4\0\1\0\0\0\0\0\0\1"s)),
              HasSubstr("over the limit"));
}

class Ktx2 : public testing::Test {
 protected:
  void SetUp() override {
    if (can_decode_ktx2()) return;
    EXPECT_THAT(fault_of(uastc_.bytes()), HasSubstr("needs Basis Universal"));
    GTEST_SKIP() << "needs Basis Universal";
  }

  const std::vector<Rgba8> colors_{{1, 2, 3, 4}, {250, 0, 9}, {0, 99, 0, 0}, {7, 7, 200, 128}};
  Ktx2File uastc_ = uastc_file({7, 5}, colors_);
  const Ktx2File etc1s_ = etc1s_file({{{30, 0, 0}, {0, 16, 0}, {0, 0, 4}, {8, 8, 8}}});
};

std::vector<Rgba8> corners_of(const Image<Rgba8>& image) {
  const auto [width, height] = image.size;
  return {image.at(0, 0), image.at(width - 1, 0), image.at(0, height - 1), image.at(width - 1, height - 1)};
}

TEST_F(Ktx2, UastcAndEtc1sAreDecoded) {
  EXPECT_EQ(levels_in(uastc_.bytes()).size, (Size{7, 5}));
  EXPECT_EQ(corners_of(levels_in(uastc_.bytes())), colors_);
  EXPECT_THAT(corners_of(levels_in(etc1s_.bytes())),
              ElementsAre(Rgba8{249, 2, 2}, Rgba8{2, 134, 2}, Rgba8{2, 2, 35}, Rgba8{68, 68, 68}));
}

TEST_F(Ktx2, ItsOrientationSwizzleAndChannelsApply) {
  uastc_.key = "KTXorientation";
  uastc_.value = "ru";
  EXPECT_EQ(levels_in(uastc_.bytes()).at(0, 0), colors_[2]);
  uastc_.key = "KTXswizzle";
  uastc_.value = "ar01";
  EXPECT_EQ(levels_in(uastc_.bytes()).at(0, 0), (Rgba8{4, 1, 0}));
  uastc_.key = "";
  uastc_.channel = 5;  // red thrice, then green
  EXPECT_EQ(levels_in(uastc_.bytes()).at(0, 0), (Rgba8{1, 4, 0}));
}

TEST_F(Ktx2, BadOnesAreRefused) {
  for (const std::string& file : {uastc_.bytes(), etc1s_.bytes()}) {
    for (size_t size = 12; size < file.size(); ++size)
      ASSERT_THAT(fault_of(file.substr(0, size)), HasSubstr("cut short")) << size;
  }
  constexpr size_t kFormatOffset = 12;
  EXPECT_THAT(fault_of(uastc_.bytes().replace(kFormatOffset, 1, "\x25")), HasSubstr("ETC1S or UASTC"));
  uastc_.size = {16000, 16000};
  EXPECT_THAT(fault_of(uastc_.bytes()), HasSubstr("cut short"));
}

/// One pixel.
std::string exr_file(const std::map<std::string, float>& channels,
                     std::optional<Imf::Chromaticities> primaries = {}) {
  Imf::Header header(1, 1);
  if (primaries) Imf::addChromaticities(header, *primaries);
  Imf::FrameBuffer buffer;
  for (const auto& [name, value] : channels) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, header.dataWindow()));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(1);
  }
  return stream.str();
}

TEST(Exr, ChromaticitiesSayWhatItsColoursMean) {
  // The first column of the matrix in ITU-R BT.2087, and that of the one from sRGB to XYZ in IEC 61966-2-1.
  const Imf::Chromaticities rec2020({0.708F, 0.292F}, {0.17F, 0.797F}, {0.131F, 0.046F}, {0.3127F, 0.329F});
  const Imf::Chromaticities xyz({1, 0}, {0, 1}, {0, 0}, {1 / 3.0F, 1 / 3.0F});
  EXPECT_THAT(floats_in(exr_file({{"R", 0.6274F}, {"G", 0.0691F}, {"B", 0.0164F}}, rec2020)).at(0, 0),
              close_to({1, 0, 0}, 3e-4F));
  EXPECT_THAT(floats_in(exr_file({{"R", 0.4124F}, {"G", 0.2126F}, {"B", 0.0193F}}, xyz)).at(0, 0),
              close_to({1, 0, 0}, 3e-4F));
  const Imf::Chromaticities zeros({0, 0}, {0, 0}, {0, 0}, {0, 0});
  for (const Imf::Chromaticities& usual : {Imf::Chromaticities(), zeros})
    EXPECT_EQ(floats_in(exr_file({{"R", 1}, {"G", 2}, {"B", 3}}, usual)).at(0, 0), (Color{1, 2, 3}));
  EXPECT_EQ(floats_in(exr_file({{"Y", 2}}, xyz)).at(0, 0), Color::all(2));
}

TEST(Exr, ALoneChannelIsGreyAndOfLayersTheCombinedIsTaken) {
  EXPECT_EQ(floats_in(exr_file({{"R", 0.3F}, {"A", 1}})).at(0, 0), Color::all(0.3F));
  EXPECT_EQ(floats_in(exr_file({{"v.AO.R", 9},
                                {"v.AO.G", 9},
                                {"v.AO.B", 9},
                                {"v.Combined.R", 1},
                                {"v.Combined.G", 2},
                                {"v.Combined.B", 3}}))
                .at(0, 0),
            (Color{1, 2, 3}));
  EXPECT_THAT(fault_of(exr_file({{"U", 1}, {"V", 1}})), HasSubstr("neither R, G and B"));
}

TEST(Exr, LuminanceAndChromaBecomeColours) {
  const std::vector<Imf::Rgba> row(4, {0.8F, 0.4F, 0.2F});
  Imf::StdOSStream stream;
  {
    Imf::RgbaOutputFile file(stream, Imf::Header(4, 300), Imf::WRITE_YC);
    file.setFrameBuffer(row.data(), 1, 0);
    file.writePixels(300);
  }
  EXPECT_THAT(floats_in(stream.str()).pixels, Each(close_to({0.8F, 0.4F, 0.2F}, 0.02F)));
}

TEST(Exr, ATexturesAlphaIsKeptAndDividedOut) {
  const std::string file = exr_file({{"R", 0.2F}, {"G", 0.2F * 0.2158605F}, {"B", 0}, {"A", 0.2F}});
  EXPECT_THAT(levels_in(file).pixels, ElementsAre(Rgba8{255, 128, 0, 51}));
  EXPECT_THAT(floats_in(exr_file({{"Y", 3}, {"A", 0}})).pixels, ElementsAre(Color::all(3)));
  EXPECT_THAT(decode_image(exr_file({{"Y", 0.2158605F}}), "a").pixels, ElementsAre(Rgba8{128, 128, 128}));
}

TEST(Radiance, EachExposureIsUndone) {
  const auto pixel = [](const std::string& lines) {
    return floats_in("#?RADIANCE\n" + lines + "\n-Y 1 +X 1\n\x80\x80\x80\x84").at(0, 0);
  };
  EXPECT_EQ(pixel("EXPOSURE=4\nEXPOSURE= 5e-1\n"), Color::all(4));
  EXPECT_EQ(pixel("EXPOSURE=2\nCOLORCORR=1 2 4\n"), (Color{4, 2, 1}));
  // What is indented is the history of another file.
  EXPECT_EQ(pixel("EXPOSURE=0\nEXPOSURE=none\n\tEXPOSURE=2\n"), Color::all(8));
}

}  // namespace
}  // namespace raywright
