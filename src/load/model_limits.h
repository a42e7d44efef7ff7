// How large a model may be. docs/formats.md states the same figures.
#pragma once

#include <cstddef>

namespace raywright {

inline constexpr size_t kMaxTriangles = 200'000'000;
inline constexpr size_t kMaxVertices = 3 * kMaxTriangles;
inline constexpr size_t kMaxFaceCorners = 100'000;
/// What Mesh::face_materials can index, less one for faces that have none.
inline constexpr size_t kMaxMaterials = 65'535;
/// The square of a greater coordinate would not fit a float.
inline constexpr double kMaxCoordinate = 1e18;

}  // namespace raywright
