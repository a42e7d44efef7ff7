// How large a model may be. docs/formats.md states the same figures.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/declaration.h"
#include "base/error.h"
#include "math/vector.h"

namespace raywright {

inline constexpr size_t kMaxTriangles = 200'000'000;
inline constexpr size_t kMaxVertices = 3 * kMaxTriangles;
inline constexpr size_t kMaxFaceCorners = 100'000;
/// What Mesh::face_materials can index, less one for faces that have none.
inline constexpr size_t kMaxMaterials = 65'535;

/// Of a glTF file: its instances, all its textures together, the animation that plays, and an array for which
/// it stores no bytes.
inline constexpr size_t kMaxInstances = 10'000'000;
inline constexpr size_t kMaxTexturePixels = size_t{1} << 31;
inline constexpr size_t kMaxKeyNumbers = 200'000'000;
inline constexpr size_t kMaxUnstoredElements = 1'000'000;

inline bool is_usable(Vec3d position) {
  return is_finite(position) && max_component(abs(position)) <= kMaxCoordinate;
}

/// Throws if the count of `things` is past its limit.
inline void check_limit(size_t count, size_t limit, std::string_view things) {
  if (count > limit)
    throw Error("there are more " + std::string(things) + " than the limit of " + std::to_string(limit));
}

}  // namespace raywright
