// A `pairs` that visits keys in the same order in every run. Lua's own goes by addresses and a random seed.
#pragma once

#include <lua.hpp>

namespace raywright {

/// Numbers come first, rising; then strings, by their bytes; then the rest, with the oldest first.
int ordered_pairs(lua_State* lua);

}  // namespace raywright
