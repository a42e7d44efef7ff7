// Lines on outlines, creases and the borders of parts and CAD faces, drawn over a picture of any method.
#pragma once

#include "render/integrator.h"
#include "render/postprocess.h"

namespace raywright {

/// Rays through neighbouring pixels find where the surface breaks, and bisection finds just where. Marching
/// squares joins those places. A curved or steep surface looks whole from so close, and so gets no line.
void draw_edge_lines(const RenderContext& context, Picture& picture);

}  // namespace raywright
