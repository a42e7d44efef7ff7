// STL in its text form.
#pragma once

#include "io/mesh_assembly.h"

namespace raywright {

struct TextStl {
  Mesh mesh;
  std::vector<FilePart> solids;
  /// Whether any solid has an "endsolid", and whether the last does.
  bool has_any_end = false, is_ended = false;
};

TextStl read_text_stl(const ModelFile& file);

}  // namespace raywright
