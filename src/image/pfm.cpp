// Portable float maps: a short text header, then 32-bit floats, the bottom row first.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <sstream>

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {
namespace {

constexpr size_t kMaxHeaderBytes = 256;

/// The header's last number is negative if the floats are little-endian.
constexpr float kNativeOrder = std::endian::native == std::endian::little ? -1 : 1;

}  // namespace

std::string encode_pfm(const Image<Rgba>& image) {
  std::string file = fmt::format("PF\n{} {}\n{:.1f}\n", image.size.width, image.size.height, kNativeOrder);
  // With room for a stamp, which would otherwise move it all.
  file.reserve(kMaxHeaderBytes + image.size.area() * sizeof(Color));
  for (int y = image.size.height - 1; y >= 0; --y) {
    for (int x = 0; x < image.size.width; ++x) {
      file.append(reinterpret_cast<const char*>(&image.at(x, y).color), sizeof(Color));
    }
  }
  return file;
}

Image<Color> decode_pfm(std::string_view bytes) {
  std::istringstream header{std::string(bytes.substr(0, kMaxHeaderBytes))};
  std::string kind;
  Size size;
  float order = 0;
  header >> kind >> size.width >> size.height >> order;
  if (header.get() == '\r' && header.peek() == '\n') header.get();
  if (!header.good() || kind.size() != 2 || order == 0) throw Error("the PFM header is damaged");
  bytes.remove_prefix(static_cast<size_t>(header.tellg()));

  const bool grey = kind == "Pf";
  check_claimed_size(size, bytes.size() / (grey ? sizeof(float) : sizeof(Color)), 1);
  const auto next = [&] {
    std::array<char, sizeof(float)> value{};
    bytes.remove_prefix(bytes.copy(value.data(), value.size()));
    if (order * kNativeOrder < 0) std::ranges::reverse(value);
    return std::bit_cast<float>(value);
  };
  Image<Color> image(size);
  for (int y = size.height - 1; y >= 0; --y) {
    for (int x = 0; x < size.width; ++x)
      image.at(x, y) = grey ? Color::all(next()) : Color{next(), next(), next()};
  }
  return image;
}

}  // namespace raywright
