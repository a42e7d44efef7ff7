// Pictures in memory.
#pragma once

#include <cstddef>
#include <vector>

#include "base/huge_pages.h"
#include "image/color.h"

namespace raywright {

struct Size {
  int width = 0, height = 0;

  size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  double aspect() const { return static_cast<double>(width) / height; }
  bool operator==(const Size&) const = default;
};

/// Rows of pixels, the top one first.
template <typename Pixel>
struct Image {
  Size size;
  std::vector<Pixel> pixels;

  Image() = default;
  explicit Image(Size size, Pixel fill = {}) : size(size), pixels(huge_page_vector(size.area(), fill)) {}

  Pixel& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.width + x]; }
  const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * size.width + x]; }

  bool operator==(const Image&) const = default;
};

}  // namespace raywright
