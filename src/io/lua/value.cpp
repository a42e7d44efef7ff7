#include "io/lua/value.h"

#include <algorithm>

#include "io/lua/script.h"

namespace raywright {
namespace {

constexpr int kSpareSlots = 8;
constexpr size_t kUsualKeys = 4;

int index_of(ValueSource::Handle value) {
  return static_cast<int>(value);
}

}  // namespace

ValueSource::Type LuaValues::type(Handle value) {
  switch (lua_type(lua_, index_of(value))) {
    case LUA_TNONE:
    case LUA_TNIL: return Type::kAbsent;
    case LUA_TBOOLEAN: return Type::kFlag;
    case LUA_TNUMBER: return Type::kNumber;
    case LUA_TSTRING: return Type::kText;
    case LUA_TTABLE: return Type::kTable;
    case LUA_TFUNCTION: return Type::kFunction;
    default: return object_at(lua_, index_of(value)) != nullptr ? Type::kObject : Type::kOther;
  }
}

double LuaValues::number(Handle value) {
  const int index = index_of(value);
  return lua_isboolean(lua_, index) ? lua_toboolean(lua_, index) : lua_tonumber(lua_, index);
}

std::string_view LuaValues::text(Handle value) {
  return text_at(lua_, index_of(value));
}

ValueSource::Keys LuaValues::keys(Handle table) {
  luaL_checkstack(lua_, kSpareSlots, nullptr);
  Keys keys;
  for (lua_pushnil(lua_); lua_next(lua_, index_of(table)) != 0; lua_pop(lua_, 1)) {
    if (lua_isinteger(lua_, -2) != 0 && lua_tointeger(lua_, -2) > 0) {
      ++keys.items;
      keys.last_item = std::max(keys.last_item, static_cast<size_t>(lua_tointeger(lua_, -2)));
    } else if (lua_type(lua_, -2) == LUA_TSTRING) {
      keys.names.reserve(kUsualKeys);
      keys.names.push_back(text_at(lua_, -2));
    } else if (!keys.other) {
      keys.other = at(-2).shown();
    }
  }
  return keys;
}

size_t LuaValues::length(Handle table) {
  return lua_rawlen(lua_, index_of(table));
}

const Object* LuaValues::object(Handle value) {
  return &object_at(lua_, index_of(value))->object;
}

int LuaValues::keep(Handle function) {
  lua_pushvalue(lua_, index_of(function));
  return luaL_ref(lua_, LUA_REGISTRYINDEX);
}

ValueSource::Handle LuaValues::item(Handle table, size_t position) {
  luaL_checkstack(lua_, kSpareSlots, nullptr);
  lua_rawgeti(lua_, index_of(table), static_cast<lua_Integer>(position));
  return lua_gettop(lua_);
}

ValueSource::Handle LuaValues::field(Handle table, std::string_view name) {
  luaL_checkstack(lua_, kSpareSlots, nullptr);
  push_text(lua_, name);
  lua_rawget(lua_, index_of(table));
  return lua_gettop(lua_);
}

void LuaValues::release(int count) {
  lua_pop(lua_, count);
}

std::filesystem::path LuaValues::find_file(const std::string& name) {
  std::string text = name;
  std::ranges::replace(text, '\\', '/');
  const Script& script = Script::of(lua_);
  std::filesystem::path path = script.calling_folder(lua_) / text;
  std::error_code absent;
  if (!script.access().permits(path) || !exists(path, absent)) script.access().refuse(path, text);
  return path;
}

}  // namespace raywright
