// Revolved, extruded and offset surfaces, as the kinds that the kernel has. Files give them without bounds,
// so each is made for one face, from `marks`: some points of its edges.
#pragma once

#include "scene/brep/body.h"

namespace raywright::brep {

struct OrientedSurface {
  ExactSurface surface;
  /// Whether its front is the back of the surface that was asked for.
  bool is_reversed = false;
};

/// `direction` is of unit length in both.
OrientedSurface extruded(const EdgeCurve& profile, Vec3d direction, std::span<const Vec3d> marks, Body& body);
OrientedSurface revolved(const EdgeCurve& profile, Vec3d origin, Vec3d direction,
                         std::span<const Vec3d> marks, Body& body);

/// Moved towards its front.
OrientedSurface offset(OrientedSurface base, double distance);

/// A cone has two nappes, and a torus that crosses its axis two sheets. These give the one that the face is
/// on.
ConeSurface nappe_for(ConeSurface cone, std::span<const Vec3d> marks);
TorusSurface sheet_for(TorusSurface torus, std::span<const Vec3d> marks);

/// With its poles well away from the face's edges.
TorusSurface sphere_for(Vec3d center, double radius, std::span<const Vec3d> marks);

}  // namespace raywright::brep
