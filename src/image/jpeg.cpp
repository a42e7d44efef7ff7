// Writing JPEG files, with colour at full resolution so that edges stay clean.
#include <turbojpeg.h>

#include <memory>
#include <new>

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {

std::string encode_jpeg(const Image<Rgba8>& image) {
  constexpr int kQuality = 95;
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  if (!encoder) throw std::bad_alloc();
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int status =
      tjCompress2(encoder.get(), &image.pixels.data()->r, image.size.width, 0, image.size.height, TJPF_RGBX,
                  &bytes, &size, TJSAMP_444, kQuality, TJFLAG_ACCURATEDCT);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (status != 0) throw Error(std::string("cannot encode a JPEG: ") + tjGetErrorStr2(encoder.get()));
  return {bytes, bytes + size};
}

}  // namespace raywright
