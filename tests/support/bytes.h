// Numbers as a binary file holds them.
#pragma once

#include <algorithm>
#include <bit>
#include <string>

namespace raywright {

template <typename T>
std::string bytes_of(T value, std::endian order = std::endian::little) {
  std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
  if (order != std::endian::native) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

}  // namespace raywright
