// From a CSG shape to the program that the kernel runs.
#pragma once

#include "compile/build_context.h"

namespace raywright {

/// In the shape's own space; of `placement`, only the material counts. Nothing if the solid is plainly empty.
std::optional<Piece> compile_csg(const Csg& csg, const Placement& placement, BuildContext& context);

}  // namespace raywright
