#include "io/lua/object.h"

#include <fmt/format.h>

#include "scene/extent.h"
#include "scene/parts.h"

namespace raywright {
namespace {

constexpr const char* kObjectType = "rw value";

int refuse_field(lua_State* lua) {
  throw Error(
      fmt::format("{} has no fields or methods, and cannot change; rw.group{{ it, ... }} places it anew",
                  describe(object_at(lua, 1)->object)));
}

void set_vector(lua_State* lua, const char* name, Vec3d vector) {
  lua_createtable(lua, 3, 0);
  for (int axis = 0; axis < 3; ++axis) {
    lua_pushnumber(lua, vector[axis]);
    lua_rawseti(lua, -2, axis + 1);
  }
  lua_setfield(lua, -2, name);
}

void push_bounds(lua_State* lua, const NodePtr& node) {
  const Bounds3d found = Outline(node).bounds(), box = found.empty() ? Bounds3d{{}, {}} : found;
  lua_newtable(lua);
  set_vector(lua, "min", box.lower);
  set_vector(lua, "max", box.upper);
  set_vector(lua, "size", box.size());
  set_vector(lua, "center", box.center());
}

void push_parts(lua_State* lua, const Node& node) {
  lua_newtable(lua);
  lua_Integer count = 0;
  for (const std::string& name : part_names(node)) {
    push_text(lua, name);
    lua_rawseti(lua, -2, ++count);
  }
}

int read_field(lua_State* lua) {
  const auto* item = std::get_if<SceneItem>(&object_at(lua, 1)->object);
  const std::string_view name = lua_type(lua, 2) == LUA_TSTRING ? text_at(lua, 2) : "";
  if (item == nullptr || !item->node) return refuse_field(lua);
  if (name != "bounds" && name != "parts") {
    throw Error(
        "a shape or group has no fields or methods but 'bounds' and 'parts', and cannot change; rw.group{ "
        "it, ... } places it anew");
  }
  name == "bounds" ? push_bounds(lua, item->node) : push_parts(lua, *item->node);
  return 1;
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
                                                     {"__index", guarded<read_field>},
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
