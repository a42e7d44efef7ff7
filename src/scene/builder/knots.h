// The knots of a curve or a surface.
#pragma once

#include "scene/builder/value.h"

namespace raywright {

/// For `count` points.
std::vector<double> read_knots(const Value& list, size_t count, size_t degree);

}  // namespace raywright
