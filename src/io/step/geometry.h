// The curves and surfaces of ISO 10303-42. Both throw Unbuildable for what they cannot make.
#pragma once

#include <functional>

#include "io/step/context.h"
#include "scene/brep/swept.h"

namespace raywright::step {

struct OrientedCurve {
  brep::EdgeCurve curve;
  /// Whether the file's runs the other way.
  bool is_reversed = false;
};

/// A trimmed curve comes whole, since vertices say where its edge ends.
OrientedCurve read_curve(const Entity& entity, const Context& context);

/// `marks` gives points of the face's edges. It is not called for a surface that is the same for every face.
brep::OrientedSurface read_surface(const Entity& entity, const Context& context,
                                   const std::function<std::vector<Vec3d>()>& marks, brep::Body& body);

}  // namespace raywright::step
