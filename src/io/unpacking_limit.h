// How far a compressed file may expand.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "base/error.h"

namespace raywright {

struct UnpackingLimit {
  uint64_t bytes;

  /// Models shrink 5 to 20 times. Small ones may shrink as they like.
  static UnpackingLimit for_file_of(uint64_t size) {
    return {std::clamp(200 * size, uint64_t{256} << 20, uint64_t{16} << 30)};
  }

  [[noreturn]] void refuse(const std::string& file) const {
    throw Error(file, "the archive unpacks to more than the limit of " + std::to_string(bytes >> 20) +
                          " MiB for one of its size");
  }
};

}  // namespace raywright
