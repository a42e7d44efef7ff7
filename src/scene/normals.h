// Normals that show the curved surface which a mesh's facets stand for.
#pragma once

#include <array>
#include <vector>

#include "scene/creases.h"

namespace raywright {

/// As ShadingMesh::normals holds them. The surface must be oriented.
std::vector<std::array<uint32_t, 3>> corner_normals(const Surface& surface, const Facets& facets,
                                                    const Creases& creases);

}  // namespace raywright
