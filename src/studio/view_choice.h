// Choosing the side from which to show a model. Its y is up.
#pragma once

#include "studio/framing.h"

namespace raywright {

inline constexpr double kUsualElevation = 22;

/// A three-quarter view that shows more of the longer side, and looks down more steeply on what is flat.
ViewAngles natural_view(const Bounds3d& bounds);

/// The same, turned to the front if the names of parts say where that is. Or else from behind, if the model
/// seems to face that way, or if this shows little but one flat face or one colour, and that shows more.
/// Only what `may_be_a_figure` is taken to face any way.
ViewAngles best_side(const NodePtr& subject, ViewAngles view, bool may_be_a_figure);

/// The same, turned if need be so that it sees what faces that way.
ViewAngles facing(ViewAngles view, Vec3d direction);

}  // namespace raywright
