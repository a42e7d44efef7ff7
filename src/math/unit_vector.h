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

template <typename U>
RW_KERNEL Vec3<Like<float, U>> unpack_unit_vector(U packed) {
  using F = Like<float, U>;
  const auto value = [](U level) { return convert<float>(convert<int32_t>(level) - 32768) * (1.0F / 32767); };
  const F x = value(packed >> 16);
  const F y = value(packed & 0xffffU);
  const F z = 1 - abs(x) - abs(y);
  const F fold = max(-z, F(0));
  return normalize(Vec3<F>{x - copysign(fold, x), y - copysign(fold, y), z});
}

template <typename U>
RW_KERNEL std::array<Vec3<Like<float, U>>, 3> unpack_corner_normals(const std::array<U, 3>& packed) {
  return {unpack_unit_vector(packed[0]), unpack_unit_vector(packed[1]), unpack_unit_vector(packed[2])};
}

}  // namespace raywright
