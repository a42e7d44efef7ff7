// The module that reads KTX2 files of ETC1S or UASTC blocks, with Basis Universal. Of the levels, layers and
// faces it takes the first.
#include <basisu_transcoder.h>

#include <array>
#include <cstring>
#include <mutex>

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {
namespace {

/// Zstandard packs 128 KiB of equal blocks, at a byte a pixel, into a dozen bytes; ETC1S has runs too.
constexpr double kMostPixelsPerByte = 1 << 16;
constexpr const char* kDamaged = "the KTX2 picture is damaged or cut short";

std::string_view value_of(const basist::ktx2_transcoder& file, const std::string& key) {
  const basisu::uint8_vec* value = file.find_key(key);
  if (value == nullptr) return {};
  return {reinterpret_cast<const char*>(value->data()), value->size()};
}

/// `letters` says where red, green, blue and alpha each come from, as KTXswizzle does.
void swizzle(Image<Rgba8>& image, std::string_view letters) {
  constexpr std::string_view kSources = "rgba01";
  if (letters.starts_with("rgba") || letters.size() < 4 || letters.find_first_not_of(kSources) < 4) return;
  const auto source = [&](size_t i) { return kSources.find(letters[i]); };
  const std::array from{source(0), source(1), source(2), source(3)};
  for (Rgba8& pixel : image.pixels) {
    const std::array<uint8_t, 6> values{pixel.r, pixel.g, pixel.b, pixel.a, 0, 255};
    pixel = {values[from[0]], values[from[1]], values[from[2]], values[from[3]]};
  }
}

/// A picture of two channels keeps the second where alpha would be.
bool has_green_in_alpha(const basist::ktx2_transcoder& file) {
  return file.is_etc1s() ? file.get_dfd_total_samples() == 2 &&
                               file.get_dfd_channel_id1() == basist::KTX2_DF_CHANNEL_ETC1S_GGG
                         : file.get_dfd_channel_id0() == basist::KTX2_DF_CHANNEL_UASTC_RRRG;
}

Image<Rgba8> decode_ktx2(std::string_view bytes) {
  constexpr const char* kOtherKind =
      "only KTX2 pictures of ETC1S or UASTC blocks are read, and this is of another kind";
  static std::once_flag tables_made;
  std::call_once(tables_made, basist::basisu_transcoder_init);
  basist::ktx2_header header;
  if (bytes.size() < sizeof header) throw Error(kCutShort);
  std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
  if (header.m_vk_format != basist::KTX2_VK_FORMAT_UNDEFINED) throw Error(kOtherKind);

  basist::ktx2_transcoder file;
  if (bytes.size() > UINT32_MAX || !file.init(bytes.data(), bytes.size())) throw Error(kDamaged);
  if (!file.is_etc1s() && !file.is_uastc()) throw Error(kOtherKind);
  const Size size{static_cast<int>(file.get_width()), static_cast<int>(file.get_height())};
  check_claimed_size(size, bytes.size(), kMostPixelsPerByte);
  // The library sets this much aside before it unpacks.
  if (static_cast<double>(file.get_level_index()[0].m_uncompressed_byte_length.get_uint64()) >
          static_cast<double>(bytes.size()) * kMostPixelsPerByte ||
      !file.start_transcoding())
    throw Error(kDamaged);
  Image<Rgba8> image(size);
  if (!file.transcode_image_level(0, 0, 0, image.pixels.data(), size.area(),
                                  basist::transcoder_texture_format::cTFRGBA32))
    throw Error(kDamaged);

  if (has_green_in_alpha(file)) swizzle(image, "ra01");
  swizzle(image, value_of(file, "KTXswizzle"));
  const std::string_view axes = value_of(file, "KTXorientation");
  flip(image.pixels, size.width, axes.starts_with('l'), axes.size() > 1 && axes[1] == 'u');
  return image;
}

}  // namespace
}  // namespace raywright

void raywright_decode_ktx2(std::string_view bytes, raywright::DecodedImage& image) {
  image = raywright::decode_ktx2(bytes);
}
