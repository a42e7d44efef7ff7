#include "texture/mip_map.h"

#include <utility>

#include "base/parallel.h"
#include "image/levels.h"
#include "math/four_lanes.h"

namespace raywright {
namespace {

/// The pixels of a row or column that one pixel of the next level covers, and by how much. An odd count takes
/// three.
struct Coverage {
  std::array<int, 3> pixels;
  std::array<float, 3> weights;

  static Coverage of(int pixel, int larger) {
    const int first = 2 * pixel;
    if (larger == 1 || larger % 2 == 0)
      return {{first, std::min(first + 1, larger - 1), first}, {0.5F, 0.5F}};
    const auto share = [&](int part) { return static_cast<float>(part) / static_cast<float>(larger); };
    return {{first, first + 1, first + 2}, {share(larger / 2 - pixel), share(larger / 2), share(pixel + 1)}};
  }

  template <typename ValueAt>
  [[gnu::always_inline]] Float4 mean(const ValueAt& value_at) const {
    const Float4 two = value_at(0) * weights[0] + value_at(1) * weights[1];
    return weights[2] > 0 ? two + value_at(2) * weights[2] : two;
  }
};

template <typename Pixel, typename Decode, typename Encode>
Image<Pixel> halved(const Image<Pixel>& image, const Decode& decode, const Encode& encode) {
  Image<Pixel> half({std::max(image.size.width / 2, 1), std::max(image.size.height / 2, 1)});
  parallel_chunks(half.size.height, 32, [&](size_t begin, size_t end) {
    std::vector<Float4> means(image.size.width);
    for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
      const Coverage rows = Coverage::of(y, image.size.height);
      const auto line = [&](int tap) { return &image.at(0, rows.pixels[tap]); };
      const std::array lines{line(0), line(1), line(2)};
      for (size_t x = 0; x < means.size(); ++x)
        means[x] = rows.mean([&](int tap) { return decode(lines[tap][x]); });
      for (int x = 0; x < half.size.width; ++x) {
        const Coverage columns = Coverage::of(x, image.size.width);
        half.at(x, y) = encode(columns.mean([&](int tap) { return means[columns.pixels[tap]]; }));
      }
    }
  });
  return half;
}

Image<Color> halved(const Image<Color>& image, bool /*is_srgb*/) {
  return halved(
      image, [](Color pixel) { return to_float4(pixel); },
      [](Float4 mean) {
        return Color{mean[0], mean[1], mean[2]};
      });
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
  return halved(
      image,
      [&](Rgba8 pixel) {
        return Float4{values[pixel.r], values[pixel.g], values[pixel.b], static_cast<float>(pixel.a)};
      },
      [levels](Float4 mean) {
        const Int4 step = __builtin_convertvector(mean * Float4{kSteps, kSteps, kSteps, 1} + 0.5F, Int4);
        return Rgba8{levels[step[0]], levels[step[1]], levels[step[2]], static_cast<uint8_t>(step[3])};
      });
}

MipLevel level_of(const AnyImage& image) {
  if (const auto* bytes = std::get_if<Image<Rgba8>>(&image))
    return {.size = bytes->size, .bytes = bytes->pixels};
  const auto& floats = std::get<Image<Color>>(image);
  return {.size = floats.size, .floats = floats.pixels};
}

}  // namespace

const AnyImage& MipMap::image() const {
  std::call_once(decoded_, [&] {
    try {
      if (decode_) in_isolation([&] { image_ = std::exchange(decode_, nullptr)(); });
      first_level_ = level_of(image_);
    } catch (...) {
      fault_ = std::current_exception();
    }
  });
  if (fault_) std::rethrow_exception(fault_);
  return image_;
}

std::span<const MipLevel> MipMap::first_level() const {
  image();
  return {&first_level_, 1};
}

std::span<const MipLevel> MipMap::levels(bool is_srgb) const {
  const AnyImage& image = this->image();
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
