// The table `rw`, which has the builder's constructors.
#pragma once

#include "io/lua/script.h"

namespace raywright {

/// Sets the global.
void open_rw(lua_State* lua);

}  // namespace raywright
