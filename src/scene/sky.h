// A clear sky with its sun (Preetham, Shirley and Smits 1999, "A practical analytic model for daylight").
#pragma once

#include "image/image.h"

namespace raywright {

struct Sky {
  /// Of the sun, in degrees. Azimuth 0 is +z, and 90 is +x.
  double azimuth = -25, elevation = 45;
  /// From 2 for mountain air to 10 for haze.
  double turbidity = 2.5;
  Color ground = Color::all(0.3F);

  bool operator==(const Sky&) const = default;
};

/// In kilocandela a square metre, times this. White ground is then about 1 at noon.
inline constexpr float kSkyExposure = 1.0F / 32;

/// An equirectangular environment map.
Image<Color> sky_image(const Sky& sky);

}  // namespace raywright
