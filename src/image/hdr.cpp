// Reading Radiance HDR files (Ward 1991, "Real pixels"). stb_image can, but never returns from one cut short.
#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>
#include <vector>

#include "base/error.h"
#include "image/codecs.h"

namespace raywright {
namespace {

/// Red, green and blue mantissas, and the exponent that they share.
using Rgbe = std::array<uint8_t, 4>;

/// A run of 127 pixels takes two bytes for each of the four channels.
constexpr double kPixelsPerRunByte = 127.0 / 8;

uint8_t take_byte(std::string_view& bytes) {
  if (bytes.empty()) throw Error(kCutShort);
  const auto byte = static_cast<uint8_t>(bytes.front());
  bytes.remove_prefix(1);
  return byte;
}

std::string_view take_line(std::string_view& bytes) {
  const size_t end = bytes.find('\n');
  if (end == std::string_view::npos) throw Error(kCutShort);
  std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

/// Takes the header's lines, and returns what they say that the pixels have been multiplied by.
Color take_variables(std::string_view& bytes) {
  Color gain = Color::all(1);
  for (std::string_view line = take_line(bytes); !line.empty(); line = take_line(bytes)) {
    if (line.starts_with("FORMAT=32-bit_rle_xyze"))
      throw Error("the picture holds XYZ colours; save it as RGB");
    std::istringstream numbers{std::string(line.substr(line.find('=') + 1))};
    Color factor;
    if (line.starts_with("EXPOSURE=") && numbers >> factor.x) factor = Color::all(factor.x);
    if (line.starts_with("COLORCORR=")) numbers >> factor.x >> factor.y >> factor.z;
    // Some programs write 0 for none.
    if (factor.x > 0 && factor.y > 0 && factor.z > 0) gain = gain * factor;
  }
  return gain;
}

Size take_size(std::string_view& bytes) {
  std::istringstream resolution{std::string(take_line(bytes))};
  std::string rows;
  std::string columns;
  Size size;
  if (!(resolution >> rows >> size.height >> columns >> size.width)) throw Error("the HDR header is damaged");
  if (rows != "-Y" || columns != "+X") throw Error("the HDR picture is not stored in the usual order, -Y +X");
  return size;
}

void take_channel_runs(std::string_view& bytes, std::vector<Rgbe>& row, int channel) {
  for (size_t x = 0; x < row.size();) {
    const uint8_t code = take_byte(bytes);
    const bool repeats = code > 128;
    const size_t end = x + (repeats ? code - 128 : code);
    if (end == x || end > row.size()) throw Error("the HDR picture is damaged: a run does not fit its row");
    const uint8_t repeated = repeats ? take_byte(bytes) : 0;
    for (; x < end; ++x) row[x][channel] = repeats ? repeated : take_byte(bytes);
  }
}

/// A row is plain pixels, unless it opens with 2, 2 and its width, which no normalised pixel can.
void take_row(std::string_view& bytes, std::vector<Rgbe>& row) {
  const std::string mark{2, 2, static_cast<char>(row.size() >> 8), static_cast<char>(row.size())};
  if (row.size() >= 8 && row.size() < 0x8000 && bytes.starts_with(mark)) {
    bytes.remove_prefix(mark.size());
    for (int channel = 0; channel < 4; ++channel) take_channel_runs(bytes, row, channel);
  } else {
    for (Rgbe& pixel : row) std::ranges::generate(pixel, [&] { return take_byte(bytes); });
  }
}

Color to_color(Rgbe pixel) {
  if (pixel[3] == 0) return {};
  const Color mantissas{static_cast<float>(pixel[0]), static_cast<float>(pixel[1]),
                        static_cast<float>(pixel[2])};
  return mantissas * std::ldexp(1.0F, pixel[3] - (128 + 8));
}

}  // namespace

Image<Color> decode_hdr(std::string_view bytes) {
  const Color gain = take_variables(bytes);
  const Size size = take_size(bytes);
  check_claimed_size(size, bytes.size(), kPixelsPerRunByte);
  Image<Color> image(size);
  std::vector<Rgbe> row(size.width);
  for (int y = 0; y < size.height; ++y) {
    take_row(bytes, row);
    std::ranges::transform(row, &image.at(0, y), [&](Rgbe pixel) { return to_color(pixel) / gain; });
  }
  return image;
}

}  // namespace raywright
