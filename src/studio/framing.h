// Placing a camera so that an outline fills the picture.
#pragma once

#include <functional>

#include "scene/scene.h"

namespace raywright {

/// In degrees, with y up. At azimuth 0 the camera is on +z, and at 90 on +x.
struct ViewAngles {
  double azimuth, elevation;

  bool operator==(const ViewAngles&) const = default;
};

/// The greatest dot product of a direction with any point of the subject.
using Reach = std::function<double(Vec3d direction)>;

/// A three-quarter view that shows more of the longer side, and looks down more steeply on what is flat.
ViewAngles natural_view(const Bounds3d& bounds);

/// The view from the opposite side, if this one shows little but one flat face and that one shows more.
ViewAngles livelier_side(const Node& subject, ViewAngles view);

/// The nearest camera that has the whole outline in view, centred, with a margin. `aspect` is width over
/// height.
Camera frame(const Reach& reach, ViewAngles angles, double aspect);

}  // namespace raywright
