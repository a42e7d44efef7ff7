// A B-rep as one watertight mesh, whose triangles know their exact surfaces.
#pragma once

#include <functional>

#include "scene/brep/body.h"
#include "scene/brep/tolerance.h"
#include "scene/mesh.h"

namespace raywright::brep {

/// Hears of a face that is left out, by its number, and why.
using FaceFaultSink = std::function<void(size_t face, const std::string& cause)>;

Mesh mesh_of(std::shared_ptr<const Body> body, const Fineness& fineness = {},
             const FaceFaultSink& on_fault = {});

}  // namespace raywright::brep
