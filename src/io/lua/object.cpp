#include "io/lua/object.h"

#include <fmt/format.h>

namespace raywright {
namespace {

constexpr const char* kObjectType = "rw value";

int refuse_field(lua_State* lua) {
  throw Error(
      fmt::format("{} has no fields or methods, and cannot change; rw.group{{ it, ... }} places it anew",
                  describe(object_at(lua, 1)->object)));
}

/// A weak table can still hand the object out, so it is left valid.
int empty_object(lua_State* lua) {
  static_cast<NumberedObject*>(lua_touserdata(lua, 1))->object = SceneItem{};
  return 0;
}

int object_as_text(lua_State* lua) {
  push_text(lua, describe(object_at(lua, 1)->object));
  return 1;
}

}  // namespace

void register_objects(lua_State* lua) {
  constexpr auto kMethods = std::to_array<luaL_Reg>({{"__gc", empty_object},
                                                     {"__index", guarded<refuse_field>},
                                                     {"__newindex", guarded<refuse_field>},
                                                     {"__tostring", object_as_text},
                                                     {"__metatable", nullptr},
                                                     {}});
  luaL_newmetatable(lua, kObjectType);
  luaL_setfuncs(lua, kMethods.data(), 0);
  lua_pop(lua, 1);
}

void push_object(lua_State* lua, Object object) {
  new (lua_newuserdatauv(lua, sizeof(NumberedObject), 0))
      NumberedObject{std::move(object), Script::of(lua).next_serial()};
  luaL_setmetatable(lua, kObjectType);
}

const NumberedObject* object_at(lua_State* lua, int index) {
  return static_cast<const NumberedObject*>(luaL_testudata(lua, index, kObjectType));
}

}  // namespace raywright
