// STL as text.
#pragma once

#include "load/mesh_assembly.h"

namespace raywright {

Mesh read_text_stl(const ModelFile& file, std::vector<FilePart>& solids);

}  // namespace raywright
