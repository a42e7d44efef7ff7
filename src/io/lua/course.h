// The table `gr` of the CS488 course. Most of it is in gr.lua.
#pragma once

#include "io/lua/script.h"

namespace raywright {

/// Sets the global, once `rw` is there, and pushes the list to which each gr.render adds a scene. `source` is
/// the text of the scene's file.
void open_gr(lua_State* lua, std::string_view source);

}  // namespace raywright
