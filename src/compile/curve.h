// Curves, in the form that rays cross.
#pragma once

#include "compile/bvh.h"
#include "compile/storage.h"
#include "kernel/shapes/curve.h"

namespace raywright {

const CurveView& compile_curve(const Curve& curve, Storage& storage);

/// Adds capsules that hold the curve in its place, each short enough for a box around it to be of use.
void cover_curve(const CurveView& curve, const Transform& to_world, NodeRef shape,
                 std::vector<BvhCapsule>& capsules);

}  // namespace raywright
