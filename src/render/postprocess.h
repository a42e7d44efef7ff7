// From a film's sums to a picture.
#pragma once

#include "render/film.h"
#include "render/settings.h"

namespace raywright {

struct Picture {
  /// Exposed radiance, or a pass's values, multiplied by alpha. It is opaque unless cut out.
  Image<Rgba> subject;
  /// Only for a cut-out with a shadow catcher: the share of the background's light that is left, from 0 to 1.
  Image<Color> shadow;
  Pass pass = Pass::kPicture;
};

/// A shadow that the picture's border cut off would show as a box on whatever page the cut-out is put on. The
/// faintest shade goes too, so that the rest of the background is exactly as asked.
void fade_shadow(Picture& picture);

/// Averages, lays the layers over each other unless the settings ask for a cut-out, and denoises. A series of
/// pictures saves time by passing the same `denoiser` for each.
Picture postprocess(const Film& film, const RenderSettings& settings, Denoiser* denoiser = nullptr);

}  // namespace raywright
