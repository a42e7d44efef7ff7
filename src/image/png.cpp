// Writing PNG files (W3C, "Portable Network Graphics Specification"), on libdeflate for its speed.
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <new>

#include "base/parallel.h"
#include "image/codecs.h"

namespace raywright {
namespace {

constexpr int kCompressionLevel = 4;
constexpr size_t kMaxChunkBytes = size_t{1} << 20;
constexpr char kGrey = 0, kTruecolor = 2, kIndexed = 3, kTruecolorWithAlpha = 6;
constexpr char kPaethFilter = 4;

void append_chunk(std::string& file, std::string_view type, std::string_view data) {
  file += big_endian(data.size());
  const size_t start = file.size();
  file.append(type).append(data);
  file += big_endian(libdeflate_crc32(0, &file[start], file.size() - start));
}

/// How far a level is from Paeth's prediction: whichever neighbour is nearest to left + above - corner.
char paeth_residual(int level, int left, int above, int corner) {
  const int from_left = std::abs(above - corner);
  const int from_above = std::abs(left - corner);
  const int from_corner = std::abs(left + above - 2 * corner);
  const int other = from_above <= from_corner ? above : corner;
  return static_cast<char>(level - (from_left <= std::min(from_above, from_corner) ? left : other));
}

/// `bytes_of` gives those of a pixel, in an array.
template <typename Pixel, typename BytesOf>
std::string filter_rows(const Image<Pixel>& image, const BytesOf& bytes_of) {
  using Bytes = decltype(bytes_of(Pixel()));
  const size_t row_bytes = 1 + image.size.width * sizeof(Bytes);
  std::string rows(row_bytes * image.size.height, 0);
  parallel_for(image.size.height, 32, [&](size_t row) {
    const int y = static_cast<int>(row);
    char* out = &rows[row * row_bytes];
    *out++ = kPaethFilter;
    Bytes left{}, corner{};
    for (int x = 0; x < image.size.width; ++x) {
      const Bytes pixel = bytes_of(image.at(x, y)), above = y > 0 ? bytes_of(image.at(x, y - 1)) : Bytes{};
      for (size_t i = 0; i < pixel.size(); ++i)
        *out++ = paeth_residual(pixel[i], left[i], above[i], corner[i]);
      left = pixel;
      corner = above;
    }
  });
  return rows;
}

std::array<uint8_t, 2> two_bytes(uint16_t value) {
  return {static_cast<uint8_t>(value >> 8), static_cast<uint8_t>(value)};
}

std::string compress(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(kCompressionLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string packed(libdeflate_zlib_compress_bound(compressor.get(), bytes.size()), 0);
  packed.resize(
      libdeflate_zlib_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

/// `chunks` are those that come before the pixels.
std::string png_file(Size size, char bits, char color_type, std::string_view chunks, std::string_view rows) {
  const std::string layout{bits, color_type, 0, 0, 0};
  const std::string data = compress(rows);
  std::string file = "\x89PNG\r\n\x1a\n";
  append_chunk(file, "IHDR", big_endian(size.width) + big_endian(size.height) + layout);
  file += chunks;
  for (size_t start = 0; start < data.size(); start += kMaxChunkBytes)
    append_chunk(file, "IDAT", std::string_view(data).substr(start, kMaxChunkBytes));
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace

std::string big_endian(size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

std::string png_comment_chunk(std::string_view text) {
  std::string chunk;
  append_chunk(chunk, "tEXt", (std::string("Comment") + '\0').append(text));
  return chunk;
}

std::string encode_png(const Image<Rgba8>& image) {
  const std::string perceptual_intent(1, 0);
  std::string chunks;
  append_chunk(chunks, "sRGB", perceptual_intent);
  if (std::ranges::all_of(image.pixels, [](Rgba8 pixel) { return pixel.a == UINT8_MAX; })) {
    return png_file(image.size, 8, kTruecolor, chunks, filter_rows(image, [](Rgba8 pixel) {
                      return std::array{pixel.r, pixel.g, pixel.b};
                    }));
  }
  return png_file(image.size, 8, kTruecolorWithAlpha, chunks, filter_rows(image, [](Rgba8 pixel) {
                    return std::array{pixel.r, pixel.g, pixel.b, pixel.a};
                  }));
}

std::string encode_grey_png(const Image<uint16_t>& image, const std::map<std::string, std::string>& texts) {
  std::string chunks;
  for (const auto& [keyword, text] : texts) append_chunk(chunks, "tEXt", (keyword + '\0').append(text));
  return png_file(image.size, 16, kGrey, chunks, filter_rows(image, two_bytes));
}

std::string encode_indexed_png(const Image<uint16_t>& image, std::span<const Rgba8> palette) {
  std::string entries, chunks;
  for (const Rgba8 color : palette)
    entries += {static_cast<char>(color.r), static_cast<char>(color.g), static_cast<char>(color.b)};
  append_chunk(chunks, "PLTE", entries);
  return png_file(image.size, 8, kIndexed, chunks,
                  filter_rows(image, [](uint16_t index) { return std::array{static_cast<uint8_t>(index)}; }));
}

}  // namespace raywright
