// Mitsuba's emitters that have no shape.
#pragma once

#include "io/mitsuba/values.h"

namespace raywright::mitsuba {

void add_emitter(const Plugin& plugin, Values& values, Scene& scene);

}  // namespace raywright::mitsuba
