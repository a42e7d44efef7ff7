// A point cloud as a mesh.
#pragma once

#include "scene/point_cloud.h"

namespace raywright {

/// One for each point. Of a large cloud, fewer and larger ones stand for the rest.
Mesh octahedra_of(const PointCloud& cloud);

}  // namespace raywright
