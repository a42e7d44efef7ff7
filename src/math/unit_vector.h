// A unit vector in 32 bits, by the octahedral map (Cigolle et al. 2014). It is off by under 0.004 degrees.
#pragma once

#include <array>

#include "math/vector.h"

namespace raywright {

/// No vector packs to this.
inline constexpr uint32_t kNoUnitVector = 0;

/// `v` may have any length but zero.
RW_KERNEL uint32_t pack_unit_vector(Vec3f v) {
  v = v / (std::abs(v.x) + std::abs(v.y) + std::abs(v.z));
  const float x = v.z >= 0 ? v.x : std::copysign(1 - std::abs(v.y), v.x);
  const float y = v.z >= 0 ? v.y : std::copysign(1 - std::abs(v.x), v.y);
  const auto level = [](float value) { return static_cast<uint32_t>(value * 32767 + 32768.5F); };
  return level(x) << 16 | level(y);
}

/// kNoUnitVector at all three corners if any normal is zero or not finite.
RW_KERNEL std::array<uint32_t, 3> pack_corner_normals(const std::array<Vec3f, 3>& normals) {
  std::array<uint32_t, 3> packed{};
  for (int corner = 0; corner < 3; ++corner) {
    if (!is_finite(normals[corner]) || normals[corner] == Vec3f{}) return {};
    packed[corner] = pack_unit_vector(normals[corner]);
  }
  return packed;
}

RW_KERNEL Vec3f unpack_unit_vector(uint32_t packed) {
  const auto value = [](uint32_t level) {
    return static_cast<float>(static_cast<int>(level) - 32768) / 32767;
  };
  const float x = value(packed >> 16);
  const float y = value(packed & 0xffff);
  const float z = 1 - std::abs(x) - std::abs(y);
  const float fold = std::max(-z, 0.0F);
  return normalize(Vec3f{x - std::copysign(fold, x), y - std::copysign(fold, y), z});
}

}  // namespace raywright
