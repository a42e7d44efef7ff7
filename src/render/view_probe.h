// A quick look through the camera, to learn what a picture is of before rendering it.
#pragma once

#include "render/integrator.h"

namespace raywright {

struct ViewProbe {
  struct Ball {
    Vec3f center{};
    float radius = 0;
  };

  /// Around most of what is in view, and around most of the perfect mirrors and smooth glass in it.
  Ball seen{}, specular{};
  /// The width of a pixel on a typical surface in view.
  float pixel_size = 0;
};

/// If nothing is in view, the sizes are 0.
ViewProbe probe_view(const RenderContext& context);

}  // namespace raywright
