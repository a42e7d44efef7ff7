// The check of a picture's header, which the modules have copies of.
#include <fmt/core.h>

#include "base/error.h"
#include "image/codecs.h"
#include "image/image_file.h"

namespace raywright {

void check_claimed_size(Size size, size_t bytes, double most_pixels_per_byte) {
  if (size.width < 1 || size.height < 1) throw Error("the picture has no pixels");
  if (std::max(size.width, size.height) > kMaxImageSide || size.area() > kMaxImagePixels) {
    throw Error(fmt::format("{}x{} is over the limit of {} pixels a side and {} million in all", size.width,
                            size.height, kMaxImageSide, kMaxImagePixels / 1'000'000));
  }
  if (static_cast<double>(size.area()) > static_cast<double>(bytes) * most_pixels_per_byte) {
    throw Error(kCutShort);
  }
}

}  // namespace raywright
