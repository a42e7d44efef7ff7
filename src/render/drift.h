// Undoing the denoiser's drift.
#pragma once

#include "render/film.h"

namespace raywright {

/// On a plain field the denoiser wanders by a level or two, which shows as stains on a backdrop. This gives
/// the background back the local means that it had in `noisy`.
void restore_background_means(Image<Color>& denoised, const Image<Color>& noisy, const Film& film);

}  // namespace raywright
