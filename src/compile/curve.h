// Curves, in the form that rays cross.
#pragma once

#include "compile/storage.h"
#include "kernel/shapes/curve.h"

namespace raywright {

const CurveView& compile_curve(const Curve& curve, Storage& storage);

/// Around its chord.
Capsule capsule_around(const Sweep& sweep);

}  // namespace raywright
