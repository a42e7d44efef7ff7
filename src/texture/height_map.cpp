#include "texture/height_map.h"

#include "base/parallel.h"
#include "image/levels.h"

namespace raywright {
namespace {

Color stored_value(Color pixel) {
  return pixel;
}

Color stored_value(Rgba8 pixel) {
  return to_float(Vec3d{1.0 * pixel.r, 1.0 * pixel.g, 1.0 * pixel.b} / 255);
}

template <typename Pixel>
bool holds_normals(const Image<Pixel>& image) {
  constexpr size_t kSampled = 1009;
  int votes = 0;
  for (size_t i = 0; i < kSampled; ++i) {
    const Vec3f normal = stored_value(image.pixels[i * image.pixels.size() / kSampled]) * 2 - Vec3f::all(1);
    const bool is_grey = max_component(normal) - min_component(normal) < 0.1F;
    // The unused parts of an atlas are often black.
    if (max_component(normal) > -1)
      votes += !is_grey && normal.z > 0 && std::abs(length(normal) - 1) < 0.35F ? 1 : -1;
  }
  return votes > 0;
}

template <typename Pixel>
Image<Rgba8> slopes_of(const Image<Pixel>& heights) {
  const Size size = heights.size;
  const float pixels_high = std::max(4.0F, static_cast<float>(size.width) / 100);
  const auto height = [&](int x, int y) {
    return luminance(
               stored_value(heights.at((x + size.width) % size.width, (y + size.height) % size.height))) *
           pixels_high;
  };
  Image<Rgba8> normals(size);
  parallel_for(size.height, 16, [&](size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < size.width; ++x) {
      const Vec3f normal =
          normalize(Vec3f{height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2});
      normals.at(x, y) = to_levels((normal * 127 + Vec3f::all(128)) / 255);
    }
  });
  return normals;
}

}  // namespace

bool looks_like_normals(const AnyImage& image) {
  return std::visit([](const auto& own) { return holds_normals(own); }, image);
}

Image<Rgba8> normals_of_heights(const AnyImage& heights) {
  return std::visit([](const auto& own) { return slopes_of(own); }, heights);
}

}  // namespace raywright
