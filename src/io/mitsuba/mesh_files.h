// Mitsuba's own files of meshes and curves. Errors give the cause alone.
#pragma once

#include <string_view>

#include "scene/scene.h"

namespace raywright::mitsuba {

/// One of the meshes in a .serialized file, counting from 0.
Mesh decode_serialized(std::string_view bytes, uint32_t index);

using Strands = std::vector<std::vector<Curve::Control>>;

/// Lines of x, y, z and a radius, with an empty one after each curve. With `radius`, they have none of their
/// own, and the file may be Mitsuba 0.6's binary one.
Strands decode_strands(std::string_view bytes, std::optional<double> radius);

}  // namespace raywright::mitsuba
