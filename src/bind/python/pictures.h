// Rendering, and its passes as arrays and as files.
#pragma once

#include "bind/python/text.h"

namespace raywright::python {

void bind_pictures(nb::module_& module);
void bind_renderer(nb::module_& module);

}  // namespace raywright::python
