// The passes other than the picture: facts about the first surface that a ray meets.
#pragma once

#include "render/first_surface.h"
#include "render/postprocess.h"

namespace raywright {

/// Multiplied by its alpha. A position is in the world's coordinates.
Rgba pass_value(Pass pass, const FirstSurface& surface, bool cut_out);

/// All from the same rays. Of the settings, the pass and the method do not count.
std::vector<Picture> trace_passes(const RenderContext& context, const RenderSettings& settings,
                                  std::span<const Pass> passes);

/// Carries positions out of the world's coordinates, and makes it opaque unless it is cut out.
void finish_pass(Picture& picture, const Transform& from_world, bool cut_out);

}  // namespace raywright
