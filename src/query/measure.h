// Volumes, by casting rays.
#pragma once

#include "base/error.h"
#include "scene/scene.h"

namespace raywright {

/// As a share of the volume.
inline constexpr double kUsualVolumeError = 2e-4;

struct Measurement {
  /// Where solids overlap, that space counts once.
  double volume = 0;
  /// From the spread of independent repeats, and never less than what rounding can do.
  double standard_error = 0;
  /// Of a uniform solid. Not finite if there is no volume.
  Vec3d center_of_mass;
  /// These are left out.
  size_t open_shapes = 0;
};

/// Casts more rays until the standard error is under `relative_error` of the volume, or a limit of work is
/// reached. Shapes that have no inside, such as a disk or a flat mesh, are left out with a warning. A mesh
/// with a hole is an error, and so is having nothing left.
Measurement measure(const Scene& model, const WarningSink& warn, double relative_error, uint32_t seed = 0);

}  // namespace raywright
