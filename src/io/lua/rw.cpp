#include "io/lua/rw.h"

#include "base/spelling.h"
#include "base/words.h"
#include "io/lua/sandbox.h"
#include "io/lua/value.h"
#include "scene/builder/constructor.h"

namespace raywright {

extern const char* const kKeyframesSource;

namespace {

/// rw.sphere() means rw.sphere{}, and rw.model "a.stl" means rw.model{"a.stl"}.
void make_arguments_a_table(lua_State* lua, const Constructor& constructor) {
  const int count = lua_gettop(lua);
  if (count == 1 && lua_istable(lua, 1)) return;
  if (count > 1 || (count == 1 && (!constructor.takes_items() || lua_isnil(lua, 1))))
    throw Error("it takes one table, as in rw." + std::string(constructor.heading.name) + "{ ... }");
  lua_newtable(lua);
  lua_insert(lua, 1);
  if (count == 1) lua_rawseti(lua, 1, 1);
}

int construct(lua_State* lua) {
  const Constructor& constructor = all_constructors()[lua_tointeger(lua, lua_upvalueindex(1))];
  Object object;
  try {
    make_arguments_a_table(lua, constructor);
    object = constructor(LuaValues(lua).at(1), Script::of(lua));
  } catch (const Error& error) {
    throw Error("rw." + std::string(constructor.heading.name), error.what());
  }
  push_object(lua, std::move(object));
  return 1;
}

int refuse_unknown_constructor(lua_State* lua) {
  std::vector<std::string> names{"ease", "keyframes", "mix", "params"};
  for (const Constructor& constructor : all_constructors()) names.emplace_back(constructor.heading.name);
  const std::string_view typed = text_at(lua, 2).substr(0, 100);
  throw Error("rw has no " + quote(typed) + suggest(typed, names));
}

/// What looks like a number is one.
void push_parameters(lua_State* lua) {
  lua_newtable(lua);
  for (const auto& [name, value] : Script::of(lua).options().parameters) {
    push_text(lua, name);
    if (lua_stringtonumber(lua, value.c_str()) == 0) push_text(lua, value);
    lua_rawset(lua, -3);
  }
}

}  // namespace

void open_rw(lua_State* lua) {
  register_objects(lua);
  lua_newtable(lua);
  lua_Integer index = 0;
  for (const Constructor& constructor : all_constructors()) {
    push_text(lua, constructor.heading.name);
    lua_pushinteger(lua, index++);
    lua_pushcclosure(lua, guarded<construct>, 1);
    lua_rawset(lua, -3);
  }
  push_parameters(lua);
  lua_setfield(lua, -2, "params");
  lua_newtable(lua);
  lua_pushcfunction(lua, guarded<refuse_unknown_constructor>);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_setglobal(lua, "rw");
  lua_newtable(lua);
  run_built_in(lua, kKeyframesSource, {});
  lua_pop(lua, 1);
}

}  // namespace raywright
