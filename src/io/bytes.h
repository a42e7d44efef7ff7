// Numbers from the bytes of a binary file.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace raywright {

template <typename T>
T number_at(const char* bytes, std::endian order = std::endian::little) {
  std::array<char, sizeof(T)> copy{};
  std::copy_n(bytes, sizeof(T), copy.begin());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<T>(copy);
}

}  // namespace raywright
