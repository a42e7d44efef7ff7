#include "io/lua/rw.h"

#include <sstream>

#include "base/spelling.h"
#include "base/words.h"
#include "io/lua/sandbox.h"

namespace raywright {

extern const char* const kKeyframesSource;

namespace {

struct BoundConstructor {
  RwConstructor constructor;
  std::vector<std::string> keys;
};

const std::vector<BoundConstructor>& bound_constructors() {
  static const std::vector<BoundConstructor> all = [] {
    std::vector<BoundConstructor> bound;
    for (const auto family : {shape_constructors(), mesh_constructors(), group_constructors(),
                              material_constructors(), light_constructors(), motion_constructors()}) {
      for (const RwConstructor& constructor : family) {
        std::istringstream keys(std::string(constructor.keys) + " " + std::string(constructor.common_keys));
        bound.push_back({constructor, {}});
        for (std::string key; keys >> key;) bound.back().keys.push_back(key);
      }
    }
    return bound;
  }();
  return all;
}

/// rw.sphere() means rw.sphere{}, and rw.model "a.stl" means rw.model{"a.stl"}.
void make_arguments_a_table(lua_State* lua, const RwConstructor& constructor) {
  const int count = lua_gettop(lua);
  if (count == 1 && lua_istable(lua, 1)) return;
  if (count > 1 || (count == 1 && (constructor.most_items == 0 || lua_isnil(lua, 1))))
    throw Error("it takes one table, as in rw." + std::string(constructor.name) + "{ ... }");
  lua_newtable(lua);
  lua_insert(lua, 1);
  if (count == 1) lua_rawseti(lua, 1, 1);
}

int construct(lua_State* lua) {
  const auto& [constructor, keys] = bound_constructors()[lua_tointeger(lua, lua_upvalueindex(1))];
  ScriptObject object;
  try {
    make_arguments_a_table(lua, constructor);
    object = constructor.make(LuaTable(LuaValue(lua, 1, ""), keys, constructor.most_items));
  } catch (const Error& error) {
    throw Error("rw." + std::string(constructor.name), error.what());
  }
  push_object(lua, std::move(object));
  return 1;
}

int refuse_unknown_constructor(lua_State* lua) {
  std::vector<std::string> names{"ease", "keyframes", "mix"};
  for (const BoundConstructor& bound : bound_constructors()) names.emplace_back(bound.constructor.name);
  const std::string_view typed = text_at(lua, 2).substr(0, 100);
  throw Error("rw has no " + quote(typed) + suggest(typed, names));
}

}  // namespace

void open_rw(lua_State* lua) {
  register_objects(lua);
  lua_newtable(lua);
  lua_Integer index = 0;
  for (const BoundConstructor& bound : bound_constructors()) {
    push_text(lua, bound.constructor.name);
    lua_pushinteger(lua, index++);
    lua_pushcclosure(lua, guarded<construct>, 1);
    lua_rawset(lua, -3);
  }
  lua_newtable(lua);
  lua_pushcfunction(lua, guarded<refuse_unknown_constructor>);
  lua_setfield(lua, -2, "__index");
  lua_setmetatable(lua, -2);
  lua_setglobal(lua, "rw");
  lua_newtable(lua);
  run_built_in(lua, kKeyframesSource, {});
  lua_pop(lua, 1);
}

Vec3d axis_between(const LuaValue& to, Vec3d from, std::optional<Vec3d> default_to) {
  const Vec3d axis = to.vector(default_to) - from;
  if (length(axis) == 0) to.fail("is the point that it starts from, so the axis has zero length");
  return axis;
}

}  // namespace raywright
