// Cutting a whole scene open along a plane.
#pragma once

#include <functional>

#include "math/plane.h"
#include "scene/placement.h"

namespace raywright {

/// What the plane leaves, with caps where the mesh was closed. Exact faces stay exact.
MeshPtr cut_mesh(const MeshPtr& mesh, const CuttingPlane& plane);

/// Gives a mesh for a shape that is open and no mesh itself, in its own space.
using Mesher = std::function<MeshPtr(const Shape&)>;

/// The plane is in the space of the root's parent. Solids that are not meshes stay exact, by CSG.
NodePtr sectioned(const NodePtr& root, const CuttingPlane& plane, const Mesher& mesher);

}  // namespace raywright
