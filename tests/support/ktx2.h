// Writing KTX2 files whose blocks of 4 by 4 pixels each have one colour.
#pragma once

#include <array>
#include <bit>
#include <string>
#include <vector>

#include "image/image.h"
#include "support/bytes.h"

namespace raywright {

/// Bits, from the lowest of each byte.
struct BitWriter {
  std::string bytes{};
  size_t count = 0;

  BitWriter& put(uint32_t value, int bits) {
    for (int i = 0; i < bits; ++i, ++count) {
      if (count % 8 == 0) bytes += '\0';
      bytes.back() = static_cast<char>(bytes.back() | (value >> i & 1) << count % 8);
    }
    return *this;
  }

  /// BasisLZ's Huffman table for codes that all have this many bits.
  BitWriter& flat_table(int bits) {
    constexpr std::array kOrderOfLengths{17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                         11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
    put(1 << bits, 14).put(kOrderOfLengths.size(), 5);
    for (const int length : kOrderOfLengths) put(length == bits ? 1 : 0, 3);
    for (int symbol = 0; symbol < 1 << bits; ++symbol) put(0, 1);
    return *this;
  }

  BitWriter& code(uint32_t symbol, int bits) {
    for (int i = bits - 1; i >= 0; --i) put(symbol >> i, 1);
    return *this;
  }
};

struct Ktx2File {
  Size size;
  uint8_t color_model, channel;
  uint32_t supercompression;
  std::string level;
  uint64_t unpacked_size;
  std::string global_data{}, key{}, value{};

  std::string bytes() const {
    const auto words = [](std::initializer_list<size_t> values) {
      std::string text;
      for (const size_t value : values) text += bytes_of<uint32_t>(value);
      return text;
    };
    const std::string descriptor = words({44, 0, 2 | 40 << 16, color_model | 0x20100U, 0x303, 0, 0,
                                          size_t{channel} << 24 | 127 << 16, 0, 0, UINT32_MAX});
    std::string keys = key.empty() ? "" : words({key.size() + value.size() + 2}) + key + '\0' + value + '\0';
    keys.resize((keys.size() + 3) / 4 * 4);
    constexpr size_t kDescriptorStart = 104;
    const size_t keys_start = kDescriptorStart + descriptor.size(), global_start = keys_start + keys.size();
    return "\xabKTX 20\xbb\r\n\x1a\n" +
           words({0, 1, size_t(size.width), size_t(size.height), 0, 0, 1, 1, supercompression}) +
           words({kDescriptorStart, descriptor.size(), keys.empty() ? 0 : keys_start, keys.size()}) +
           words({global_data.empty() ? 0 : global_start, 0, global_data.size(), 0}) +
           words({global_start + global_data.size(), 0, level.size(), 0, unpacked_size, 0}) + descriptor +
           keys + global_data + level;
  }
};

/// Up to 15 blocks, in a Zstandard frame that stores them as they are.
inline Ktx2File uastc_file(Size size, const std::vector<Rgba8>& blocks) {
  constexpr uint32_t kSolidMode = 0x17;
  std::string level;
  for (const Rgba8 color : blocks) {
    level += BitWriter().put(kSolidMode, 5).put(std::bit_cast<uint32_t>(color), 32).bytes;
    level.resize(level.size() + 11);
  }
  const std::string frame =
      BitWriter().put(0xfd2fb528, 32).put(0x20, 8).put(level.size(), 8).put(1, 3).put(level.size(), 21).bytes;
  return {size, 166, 3, 2, frame + level, level.size()};
}

/// Four blocks, in a square. Each colour has 5 bits a channel, and comes out 2 levels lighter.
inline Ktx2File etc1s_file(const std::array<Rgba8, 4>& blocks) {
  BitWriter endpoints, selectors, tables, slice;
  endpoints.flat_table(5).flat_table(5).flat_table(5).flat_table(3).put(0, 1);
  Rgba8 last{16, 16, 16};
  for (const Rgba8 color : blocks) {
    endpoints.code(0, 3).code(color.r - last.r, 5).code(color.g - last.g, 5).code(color.b - last.b, 5);
    last = color;
  }
  selectors.put(4, 3).put(0xaaaaaaaa, 32);
  tables.flat_table(8).flat_table(2).flat_table(1).flat_table(1).put(1, 13);
  // Each block gives the step from the last one's endpoint to its own, and then its selectors.
  slice.code(0xff, 8);
  for (const int step : {0, 1, 1, 1}) slice.code(step, 2).code(0, 1);
  BitWriter global;
  global.put(blocks.size(), 16).put(1, 16);
  for (const BitWriter* part : {&endpoints, &selectors, &tables}) global.put(part->bytes.size(), 32);
  global.put(0, 32).put(0, 32).put(0, 32).put(slice.bytes.size(), 32).put(0, 32).put(0, 32);
  return {{8, 8}, 163, 0, 1, slice.bytes, 0, global.bytes + endpoints.bytes + selectors.bytes + tables.bytes};
}

}  // namespace raywright
