// Colours painted in a slicer, whose brush divides the triangles that it only partly covers.
#pragma once

#include <span>

#include "io/threemf/model_part.h"

namespace raywright::threemf {

struct Painting {
  /// Of each triangle, counting from 1; 0 where there is no paint.
  std::vector<uint8_t> filaments{};
  /// Triangles whose codes made no sense, and are left bare.
  size_t bad_codes = 0;
};

/// Divides the triangles of a bare mesh as the codes say, and their neighbours too, so that a closed mesh
/// stays closed. The codes know the mesh's first triangle as `first_triangle`.
Painting apply_paint(Mesh& mesh, std::span<const PaintCode> codes, size_t first_triangle);

}  // namespace raywright::threemf
