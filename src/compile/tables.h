// The look-up tables that every world shares.
#pragma once

#include "kernel/world.h"

namespace raywright {

/// Worked out on first use, in a few milliseconds.
const Tables& shared_tables();

}  // namespace raywright
