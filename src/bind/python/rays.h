// Rays and points, from arrays and into arrays.
#pragma once

#include "bind/python/text.h"

namespace raywright::python {

void bind_rays(nb::module_& module);

}  // namespace raywright::python
