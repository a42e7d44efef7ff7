#include "texture/mip_map.h"

#include "base/parallel.h"
#include "image/levels.h"

namespace raywright {
namespace {

/// The pixels of a row or column that one pixel of the next level covers, and by how much. An odd count takes
/// three.
struct Coverage {
  int first, count;
  std::array<float, 3> weights;

  static Coverage of(int pixel, int larger) {
    if (larger == 1) return {0, 1, {1}};
    if (larger % 2 == 0) return {2 * pixel, 2, {0.5F, 0.5F}};
    const auto share = [&](int part) { return static_cast<float>(part) / static_cast<float>(larger); };
    return {2 * pixel, 3, {share(larger / 2 - pixel), share(larger / 2), share(pixel + 1)}};
  }
};

template <typename Pixel, typename Decode, typename Encode>
Image<Pixel> halved(const Image<Pixel>& image, const Decode& decode, const Encode& encode) {
  Image<Pixel> half({std::max(image.size.width / 2, 1), std::max(image.size.height / 2, 1)});
  parallel_for(half.size.height, 32, [&](size_t y) {
    const Coverage rows = Coverage::of(static_cast<int>(y), image.size.height);
    for (int x = 0; x < half.size.width; ++x) {
      const Coverage columns = Coverage::of(x, image.size.width);
      Rgba sum{{}, 0};
      for (int j = 0; j < rows.count; ++j) {
        for (int i = 0; i < columns.count; ++i)
          sum = sum +
                decode(image.at(columns.first + i, rows.first + j)) * (columns.weights[i] * rows.weights[j]);
      }
      half.at(x, static_cast<int>(y)) = encode(sum);
    }
  });
  return half;
}

Image<Color> halved(const Image<Color>& image, bool /*is_srgb*/) {
  return halved(
      image, [](Color pixel) { return Rgba{pixel}; }, [](Rgba mean) { return mean.color; });
}

/// So many that even the darkest levels of sRGB get a few each.
constexpr int kSteps = 1 << 14;

std::vector<uint8_t> levels_at_steps(bool is_srgb) {
  std::vector<uint8_t> levels(kSteps + 1);
  for (int i = 0; i <= kSteps; ++i) {
    const float value = static_cast<float>(i) / kSteps;
    levels[i] = to_level(is_srgb ? linear_to_srgb(value) : value);
  }
  return levels;
}

Image<Rgba8> halved(const Image<Rgba8>& image, bool is_srgb) {
  static const std::array kLevels{levels_at_steps(false), levels_at_steps(true)};
  const uint8_t* levels = kLevels[is_srgb ? 1 : 0].data();
  const LevelTable& values = level_values(is_srgb);
  const auto nearest = [](float value) { return static_cast<int>(2 * value + 1) / 2; };
  return halved(
      image,
      [&](Rgba8 pixel) {
        return Rgba{{values[pixel.r], values[pixel.g], values[pixel.b]}, static_cast<float>(pixel.a)};
      },
      [&](Rgba mean) {
        const Color step = mean.color * kSteps;
        return Rgba8{levels[nearest(step.x)], levels[nearest(step.y)], levels[nearest(step.z)],
                     static_cast<uint8_t>(nearest(mean.alpha))};
      });
}

MipLevel level_of(const AnyImage& image) {
  if (const auto* bytes = std::get_if<Image<Rgba8>>(&image))
    return {.size = bytes->size, .bytes = bytes->pixels};
  const auto& floats = std::get<Image<Color>>(image);
  return {.size = floats.size, .floats = floats.pixels};
}

}  // namespace

std::span<const MipLevel> MipMap::levels(bool is_srgb) const {
  Pyramid& pyramid = pyramids_[is_srgb && std::holds_alternative<Image<Rgba8>>(image) ? 1 : 0];
  const auto make = [&] {
    pyramid.smaller.clear();
    pyramid.levels = {level_of(image)};
    for (const AnyImage* last = &image; pyramid.levels.back().size.area() > 1;) {
      last = &pyramid.smaller.emplace_back(
          std::visit([&](const auto& pixels) { return AnyImage(halved(pixels, is_srgb)); }, *last));
      pyramid.levels.push_back(level_of(*last));
    }
  };
  // While others wait for it, this thread must not take on work that asks for the same levels.
  std::call_once(pyramid.made, [&] { in_isolation(make); });
  return pyramid.levels;
}

}  // namespace raywright
