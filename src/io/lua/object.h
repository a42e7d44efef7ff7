// The builder's objects, as Lua holds them.
#pragma once

#include "io/lua/script.h"

namespace raywright {

/// Before the first of them is pushed.
void register_objects(lua_State* lua);
void push_object(lua_State* lua, Object object);

struct NumberedObject {
  Object object;
  uint64_t serial;
};

/// Null if something else stands at `index`.
const NumberedObject* object_at(lua_State* lua, int index);

}  // namespace raywright
