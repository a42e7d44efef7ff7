// WebP files. Colour is written lossily and alpha exactly.
#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <cstring>
#include <memory>

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {
namespace {

using WebpBuffer = std::unique_ptr<uint8_t, decltype(&WebPFree)>;

}  // namespace

std::string encode_webp(const Image<Rgba8>& image) {
  constexpr float kQuality = 95;
  const auto [width, height] = image.size;
  uint8_t* bytes = nullptr;
  const size_t size = WebPEncodeRGBA(&image.pixels.data()->r, width, height, 4 * width, kQuality, &bytes);
  const WebpBuffer owner(bytes, WebPFree);
  if (size == 0) throw Error("the picture is too large to encode as WebP");
  return {bytes, bytes + size};
}

/// In a chunk of our own, which the container's specification tells readers to pass over.
std::string webp_with_comment(std::string_view file, std::string_view text) {
  const auto data_of = [](std::string_view bytes) {
    return WebPData{reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
  };
  const WebPData picture = data_of(file), comment = data_of(text);
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> mux(WebPMuxCreate(&picture, 0), WebPMuxDelete);
  WebPData whole{};
  if (!mux || WebPMuxSetChunk(mux.get(), "cmnt", &comment, 0) != WEBP_MUX_OK ||
      WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK)
    throw Error("the picture is too large to encode as WebP");
  const std::unique_ptr<WebPData, decltype(&WebPDataClear)> owner(&whole, WebPDataClear);
  return {whole.bytes, whole.bytes + whole.size};
}

Image<Rgba8> decode_webp(std::string_view bytes) {
  // The format's own limit on size is within ours, and the library touches memory only as it decodes.
  Size size;
  const WebpBuffer levels(
      WebPDecodeRGBA(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(), &size.width, &size.height),
      WebPFree);
  if (!levels) throw Error("the WebP picture is damaged, cut short or animated");
  Image<Rgba8> image(size);
  std::memcpy(static_cast<void*>(image.pixels.data()), levels.get(), size.area() * sizeof(Rgba8));
  return image;
}

}  // namespace raywright
