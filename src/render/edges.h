// Finding where anti-aliasing would show.
#pragma once

#include "render/film.h"

namespace raywright {

/// 1 for each pixel that breaks the run of its neighbours, in a film of one sample a pixel.
Image<uint8_t> find_edges(const Film& film, float exposure);

}  // namespace raywright
