// Writing PNG files (W3C, "Portable Network Graphics Specification"), on libdeflate for its speed.
#include <libdeflate.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "base/parallel.h"
#include "image/codecs.h"

namespace raywright {
namespace {

constexpr int kCompressionLevel = 4;
constexpr size_t kMaxChunkBytes = size_t{1} << 20;
constexpr char kTruecolor = 2, kTruecolorWithAlpha = 6;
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

std::string filter_rows(const Image<Rgba8>& image, bool with_alpha) {
  const size_t row_bytes = 1 + static_cast<size_t>(image.size.width) * (with_alpha ? 4 : 3);
  std::string rows(row_bytes * image.size.height, 0);
  parallel_for(image.size.height, 32, [&](size_t row) {
    constexpr Rgba8 kOutside{0, 0, 0, 0};
    const int y = static_cast<int>(row);
    char* out = &rows[row * row_bytes];
    *out++ = kPaethFilter;
    Rgba8 left = kOutside;
    Rgba8 corner = kOutside;
    for (int x = 0; x < image.size.width; ++x) {
      const Rgba8 pixel = image.at(x, y);
      const Rgba8 above = y > 0 ? image.at(x, y - 1) : kOutside;
      *out++ = paeth_residual(pixel.r, left.r, above.r, corner.r);
      *out++ = paeth_residual(pixel.g, left.g, above.g, corner.g);
      *out++ = paeth_residual(pixel.b, left.b, above.b, corner.b);
      if (with_alpha) *out++ = paeth_residual(pixel.a, left.a, above.a, corner.a);
      left = pixel;
      corner = above;
    }
  });
  return rows;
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
  const bool with_alpha = std::ranges::any_of(image.pixels, [](Rgba8 pixel) { return pixel.a != 255; });
  const std::string layout{8, with_alpha ? kTruecolorWithAlpha : kTruecolor, 0, 0, 0};
  const std::string perceptual_intent(1, 0);
  const std::string data = compress(filter_rows(image, with_alpha));

  std::string file = "\x89PNG\r\n\x1a\n";
  append_chunk(file, "IHDR", big_endian(image.size.width) + big_endian(image.size.height) + layout);
  append_chunk(file, "sRGB", perceptual_intent);
  for (size_t start = 0; start < data.size(); start += kMaxChunkBytes) {
    append_chunk(file, "IDAT", std::string_view(data).substr(start, kMaxChunkBytes));
  }
  append_chunk(file, "IEND", "");
  return file;
}

}  // namespace raywright
