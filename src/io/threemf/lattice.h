// The beams and balls of a lattice, as exact cones and spheres.
#pragma once

#include <span>

#include "io/threemf/model_part.h"
#include "scene/scene.h"

namespace raywright::threemf {

/// The group of them all, not yet clipped. Those at a vertex that cannot be drawn are left out.
Node lattice_node(const Lattice& lattice, std::span<const Vec3d> positions,
                  const std::function<MaterialPtr(const Property&)>& material_of);

}  // namespace raywright::threemf
