// The passes other than the picture: facts about the first surface that a ray meets.
#pragma once

#include "render/integrator.h"
#include "render/pass_value.h"
#include "render/postprocess.h"

namespace raywright {

/// All from the same rays. Of the settings, the pass and the method do not count.
std::vector<Picture> trace_passes(const RenderContext& context, const RenderSettings& settings,
                                  std::span<const Pass> passes);

/// Carries positions out of the world's coordinates, and makes it opaque unless it is cut out.
void finish_pass(Picture& picture, const Transform& from_world, bool cut_out);

}  // namespace raywright
