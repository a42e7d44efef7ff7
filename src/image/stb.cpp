// Reading PNG, BMP and TGA files with stb_image.
#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <memory>

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {
namespace {

/// Feeds the library, and notes a read past the end, which the library itself would take for zeros.
struct Source {
  std::string_view rest;
  bool overrun = false;

  static int read(void* self, char* out, int wanted) {
    Source& source = *static_cast<Source*>(self);
    const int count = static_cast<int>(source.rest.copy(out, wanted));
    std::fill(out + count, out + wanted, 0);
    source.overrun |= count == 0 && wanted > 0;
    skip(self, count);
    return count;
  }

  static void skip(void* self, int count) {
    std::string_view& rest = static_cast<Source*>(self)->rest;
    rest.remove_prefix(std::min(rest.size(), static_cast<size_t>(count)));
  }

  static int at_end(void* self) { return static_cast<Source*>(self)->rest.empty() ? 1 : 0; }
};

/// The library sets memory aside for whatever length a PNG's chunk claims.
void check_png_chunks(std::string_view bytes) {
  constexpr size_t kSignatureSize = 8, kFrameSize = 12;
  if (!bytes.starts_with("\x89PNG")) return;
  for (size_t start = kSignatureSize; start + 8 <= bytes.size() && bytes.substr(start + 4, 4) != "IEND";) {
    size_t length = 0;
    for (const unsigned char byte : bytes.substr(start, 4)) length = length << 8 | byte;
    if (length > bytes.size() - start) throw Error(kCutShort);
    start += kFrameSize + length;
  }
}

/// `load` is one of the library's functions. Each pixel gets four levels.
template <typename Load>
auto load_levels(std::string_view bytes, const Load& load, Size& size) {
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const int length = static_cast<int>(std::min<size_t>(bytes.size(), INT_MAX));
  if (stbi_info_from_memory(data, length, &size.width, &size.height, nullptr) == 0) {
    throw Error("not a picture in a known format, or its header is damaged or over the size limit");
  }
  // A BMP whose top row comes first gives a negative height.
  if (size.height < 0 && size.height > INT_MIN) size.height = -size.height;
  check_claimed_size(size, bytes.size(), kDeflatedPixelsPerByte);
  check_png_chunks(bytes);

  Source source{bytes};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  auto* const first = load(&callbacks, &source, &size.width, &size.height, nullptr, STBI_rgb_alpha);
  std::unique_ptr<std::remove_reference_t<decltype(*first)>, decltype(&stbi_image_free)> levels(
      first, stbi_image_free);
  if (source.overrun) throw Error(kCutShort);
  if (!levels) throw Error(std::string("the picture is damaged: ") + stbi_failure_reason());
  return levels;
}

}  // namespace

Image<Rgba8> decode_with_stb(std::string_view bytes) {
  Size size;
  const auto levels = load_levels(bytes, stbi_load_from_callbacks, size);
  Image<Rgba8> image(size);
  std::memcpy(static_cast<void*>(image.pixels.data()), levels.get(), size.area() * sizeof(Rgba8));
  return image;
}

std::optional<Image<Color>> decode_deep_with_stb(std::string_view bytes) {
  constexpr size_t kBitDepthAt = 24;
  if (!bytes.starts_with("\x89PNG") || bytes.size() <= kBitDepthAt || bytes[kBitDepthAt] != 16)
    return std::nullopt;
  Size size;
  const auto levels = load_levels(bytes, stbi_load_16_from_callbacks, size);
  Image<Color> image(size);
  const stbi_us* next = levels.get();
  for (Color& pixel : image.pixels) {
    if (next[3] != UINT16_MAX) return std::nullopt;
    for (int i = 0; i < 3; ++i) pixel[i] = static_cast<float>(next[i]) / UINT16_MAX;
    next += 4;
  }
  return image;
}

}  // namespace raywright
