// Cutting a face of a limit surface into triangles, without cracks.
//
// A triangle halves those of its edges that stray too far from the surface, and so becomes two, three or four
// (Chung and Field 2000, "A simple recursive tessellator for adaptive surface triangulation"). The choice
// looks only at points of the edge, whose bits are the same from both sides. So neighbours agree without ever
// meeting, and any triangle on the way can be put off, to be diced later or never.
#pragma once

#include "compile/subdivision/fineness.h"
#include "compile/subdivision/limit_surface.h"

namespace raywright {

struct Dice {
  std::vector<Vec3d> positions;
  /// One for each position.
  std::vector<LimitShading> shading;
  std::vector<Triangle> triangles;
  /// What was put off.
  std::vector<Wedge> remainder;
};

/// Leaves no remainder.
Dice dice_fully(LimitFace& face, const Fineness& fineness);

/// Makes a few hundred triangles or wedges of the remainder. However the work is shared out, the triangles
/// are those of dice_fully.
Dice dice_partly(LimitFace& face, std::span<const Wedge> wedges, const Fineness& fineness);

}  // namespace raywright
