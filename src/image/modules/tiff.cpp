// The module that reads the first picture of a TIFF file, with libtiff. That library's own way to RGBA takes
// no floats and multiplies colours by their alpha, so grey and RGB are taken from their samples here.
#include <half.h>
#include <tiffio.h>

#include <array>
#include <climits>
#include <cstdarg>
#include <cstring>
#include <limits>
#include <memory>

#include "base/error.h"
#include "image/codecs.h"
#include "image/levels.h"

namespace raywright {
namespace {

/// Zstandard does best, on a plain colour.
constexpr double kMostShrinking = 1 << 15;

/// The library's handle on bytes in memory.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(
        options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "the file", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t self) -> toff_t { return of(self).bytes_.size(); }, nullptr,
        nullptr, options.get()));
    if (!tiff_) fail();
    cause_.clear();
    read_past_end_ = false;
  }

  TIFF* get() const { return tiff_.get(); }
  size_t size() const { return bytes_.size(); }

  template <typename Value = uint16_t>
  Value field(uint32_t tag) const {
    Value value{};
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  [[noreturn]] void fail() const {
    throw Error(read_past_end_
                    ? kCutShort
                    : "cannot read the TIFF picture: " + (cause_.empty() ? "it is damaged" : cause_));
  }

 private:
  static TiffFile& of(thandle_t self) { return *static_cast<TiffFile*>(self); }

  static tmsize_t read(thandle_t self, void* out, tmsize_t wanted) {
    TiffFile& file = of(self);
    const size_t count =
        file.bytes_.copy(static_cast<char*>(out), wanted, std::min<size_t>(file.position_, file.size()));
    file.position_ += count;
    file.read_past_end_ |= count < static_cast<size_t>(wanted);
    return static_cast<tmsize_t>(count);
  }

  static toff_t seek(thandle_t self, toff_t offset, int from) {
    TiffFile& file = of(self);
    return file.position_ = offset + (from == SEEK_CUR ? file.position_ : from == SEEK_END ? file.size() : 0);
  }

  static int note_error(TIFF* /*tiff*/, void* self, const char* /*function*/, const char* format,
                        va_list values) {
    std::array<char, 200> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    if (of(self).cause_.empty()) of(self).cause_ = text.data();
    return 1;
  }

  std::string_view bytes_;
  toff_t position_ = 0;
  bool read_past_end_ = false;
  std::string cause_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

struct TiffLayout {
  Size size, block;
  size_t samples, colors;
  bool has_planes, is_negative, has_alpha = false, is_premultiplied = false;

  explicit TiffLayout(const TiffFile& file)
      : samples(file.field(TIFFTAG_SAMPLESPERPIXEL)),
        colors(file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_RGB ? 3 : 1),
        has_planes(file.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE),
        is_negative(file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_MINISWHITE) {
    const auto side = [&](uint32_t tag) {
      return static_cast<int>(std::min<uint32_t>(file.field<uint32_t>(tag), INT_MAX));
    };
    size = {side(TIFFTAG_IMAGEWIDTH), side(TIFFTAG_IMAGELENGTH)};
    block = TIFFIsTiled(file.get()) != 0
                ? Size{side(TIFFTAG_TILEWIDTH), side(TIFFTAG_TILELENGTH)}
                : Size{size.width, std::min(side(TIFFTAG_ROWSPERSTRIP), size.height)};
    // Photoshop leaves the meaning of an alpha channel unspecified, so the first extra sample counts as one.
    uint16_t extras = 0, *kinds = nullptr;
    TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    has_alpha = samples > colors;
    is_premultiplied = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
  }
};

/// Returns the size of a strip or tile, once unpacked.
size_t check_blocks(const TiffFile& file, const TiffLayout& layout) {
  check_claimed_size(layout.size, file.size(), kMostShrinking);
  check_claimed_size(layout.block, file.size(), kMostShrinking);
  const bool is_tiled = TIFFIsTiled(file.get()) != 0;
  const uint32_t count = is_tiled ? TIFFNumberOfTiles(file.get()) : TIFFNumberOfStrips(file.get());
  for (uint32_t i = 0; i < count; ++i) {
    const uint64_t start = TIFFGetStrileOffset(file.get(), i), length = TIFFGetStrileByteCount(file.get(), i);
    if (length == 0 || start > file.size() || length > file.size() - start) throw Error(kCutShort);
  }
  const uint64_t bytes = is_tiled ? TIFFTileSize64(file.get()) : TIFFStripSize64(file.get());
  if (static_cast<double>(bytes) > static_cast<double>(file.size()) * kMostShrinking) throw Error(kCutShort);
  return bytes;
}

/// Whole numbers are fractions of the greatest.
template <typename Sample>
float value_of(Sample sample) {
  if constexpr (std::is_integral_v<Sample>) {
    return static_cast<float>(sample) / static_cast<float>(std::numeric_limits<Sample>::max());
  } else {
    return static_cast<float>(sample);
  }
}

/// Calls `take` with the index and the value of each pixel, whose colour is as the file has it.
template <typename Sample, typename Take>
void for_each_pixel(const TiffFile& file, const TiffLayout& layout, size_t block_bytes, const Take& take) {
  const size_t planes = layout.has_planes ? layout.colors + (layout.has_alpha ? 1 : 0) : 1;
  const size_t per_plane = block_bytes / sizeof(Sample), per_pixel = layout.has_planes ? 1 : layout.samples;
  if (per_plane < layout.block.area() * per_pixel) file.fail();
  std::vector<Sample> block(planes * per_plane);
  const auto read_block = [&](int left, int top) {
    for (size_t plane = 0; plane < planes; ++plane) {
      TIFF* tiff = file.get();
      Sample* out = &block[plane * per_plane];
      if ((TIFFIsTiled(tiff) != 0
               ? TIFFReadTile(tiff, out, left, top, 0, plane)
               : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), out, -1)) < 0)
        file.fail();
    }
  };
  const auto pixel_at = [&](int x, int y) {
    const Sample* first = &block[(static_cast<size_t>(y) * layout.block.width + x) * per_pixel];
    const auto sample = [&](size_t i) { return value_of(first[layout.has_planes ? i * per_plane : i]); };
    const Color color = layout.colors == 3 ? Color{sample(0), sample(1), sample(2)}
                                           : Color::all(layout.is_negative ? 1 - sample(0) : sample(0));
    return Rgba{color, layout.has_alpha ? sample(layout.colors) : 1};
  };
  const auto [width, height] = layout.size;
  for (int top = 0; top < height; top += layout.block.height) {
    for (int left = 0; left < width; left += layout.block.width) {
      read_block(left, top);
      for (int y = top; y < std::min(top + layout.block.height, height); ++y) {
        for (int x = left; x < std::min(left + layout.block.width, width); ++x)
          take(static_cast<size_t>(y) * width + x, pixel_at(x - left, y - top));
      }
    }
  }
}

template <typename Sample>
DecodedImage read_samples(const TiffFile& file, const TiffLayout& layout, size_t block_bytes) {
  if (layout.samples < layout.colors) file.fail();
  if constexpr (std::is_integral_v<Sample>) {
    Image<Rgba8> image(layout.size);
    for_each_pixel<Sample>(file, layout, block_bytes, [&](size_t i, Rgba pixel) {
      const bool divides = layout.is_premultiplied && pixel.alpha > 0;
      image.pixels[i] = to_levels(divides ? pixel.color / pixel.alpha : pixel.color, pixel.alpha);
    });
    return image;
  } else {
    LinearImage image{Image<Color>(layout.size),
                      std::vector<float>(layout.has_alpha ? layout.size.area() : 0)};
    for_each_pixel<Sample>(file, layout, block_bytes, [&](size_t i, Rgba pixel) {
      image.colors.pixels[i] = layout.is_premultiplied ? pixel.color : pixel.color * pixel.alpha;
      if (layout.has_alpha) image.alpha[i] = pixel.alpha;
    });
    return image;
  }
}

/// Palettes, fewer bits than 8, YCbCr, CMYK and L*a*b*.
Image<Rgba8> read_through_library(const TiffFile& file, Size size) {
  Image<Rgba8> image(size);
  // Red is in the lowest byte.
  auto* words = reinterpret_cast<uint32_t*>(image.pixels.data());
  if (TIFFReadRGBAImageOriented(file.get(), size.width, size.height, words, ORIENTATION_TOPLEFT, 1) == 0)
    file.fail();
  return image;
}

DecodedImage read_pixels(const TiffFile& file) {
  const TiffLayout layout(file);
  const size_t block_bytes = check_blocks(file, layout);
  const int bits = file.field(TIFFTAG_BITSPERSAMPLE), format = file.field(TIFFTAG_SAMPLEFORMAT);
  if (file.field(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_RGB) {
    const bool is_whole = format == SAMPLEFORMAT_UINT, is_float = format == SAMPLEFORMAT_IEEEFP;
    if (is_whole && bits == 8) return read_samples<uint8_t>(file, layout, block_bytes);
    if (is_whole && bits == 16) return read_samples<uint16_t>(file, layout, block_bytes);
    if (is_whole && bits == 32) return read_samples<uint32_t>(file, layout, block_bytes);
    if (is_float && bits == 16) return read_samples<Imath::half>(file, layout, block_bytes);
    if (is_float && bits == 32) return read_samples<float>(file, layout, block_bytes);
    if (is_float && bits == 64) return read_samples<double>(file, layout, block_bytes);
  }
  Image<Rgba8> image = read_through_library(file, layout.size);
  // The library passes over the alpha beside a palette's index.
  if (file.field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE && layout.has_alpha && bits == 8) {
    for_each_pixel<uint8_t>(file, layout, block_bytes,
                            [&](size_t i, Rgba pixel) { image.pixels[i].a = to_level(pixel.alpha); });
  }
  return image;
}

DecodedImage decode_tiff(std::string_view bytes) {
  const TiffFile file(bytes);
  // The library would flip only the pictures that it converts itself.
  const int corner = file.field(TIFFTAG_ORIENTATION);
  TIFFSetField(file.get(), TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  DecodedImage image = read_pixels(file);
  const auto set_upright = [&](auto& pixels, int width) {
    flip(pixels, width, corner == ORIENTATION_TOPRIGHT || corner == ORIENTATION_BOTRIGHT,
         corner == ORIENTATION_BOTLEFT || corner == ORIENTATION_BOTRIGHT);
  };
  if (auto* levels = std::get_if<Image<Rgba8>>(&image)) set_upright(levels->pixels, levels->size.width);
  if (auto* linear = std::get_if<LinearImage>(&image)) {
    set_upright(linear->colors.pixels, linear->colors.size.width);
    set_upright(linear->alpha, linear->colors.size.width);
  }
  return image;
}

}  // namespace
}  // namespace raywright

void raywright_decode_tiff(std::string_view bytes, raywright::DecodedImage& image) {
  image = raywright::decode_tiff(bytes);
}
