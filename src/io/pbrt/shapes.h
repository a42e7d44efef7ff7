// pbrt's shapes.
#pragma once

#include "io/pbrt/values.h"

namespace raywright::pbrt {

/// In its own space, which `to_world` will place, and with no material. It has no shape if there is nothing
/// to see.
Node make_shape(const Parameters& parameters, const Transform& to_world, bool is_reversed, Values& values);

/// Hair comes as one curve for each segment. Returns whether `next` carries on from `curve`, and is now part
/// of it.
bool extend_curve(Curve& curve, const Curve& next);

/// Some exporters write each face as a shape. Both must be from 'trianglemesh'. False if they stay apart.
bool extend_mesh(Mesh& mesh, const Mesh& next);

}  // namespace raywright::pbrt
