#include "io/lua/ordered_pairs.h"

#include <algorithm>

#include "io/lua/object.h"

namespace raywright {
namespace {

struct KeyRank {
  enum class Kind : uint8_t { kNumber, kString, kBoolean, kNumbered, kOther };

  Kind kind;
  double number = 0;
  /// Tells apart integers too large for `number`, or holds a serial number or an address.
  lua_Integer whole = 0;
  std::string_view text{};
  /// Where the key is kept meanwhile.
  lua_Integer slot = 0;

  auto operator<=>(const KeyRank&) const = default;
};

KeyRank rank_of_top(lua_State* lua) {
  using enum KeyRank::Kind;
  const int type = lua_type(lua, -1);
  if (type == LUA_TNUMBER) return {kNumber, lua_tonumber(lua, -1), lua_tointeger(lua, -1)};
  if (type == LUA_TSTRING) return {.kind = kString, .text = text_at(lua, -1)};
  if (type == LUA_TBOOLEAN) return {.kind = kBoolean, .whole = lua_toboolean(lua, -1)};
  if (type == LUA_TTABLE || (type == LUA_TFUNCTION && lua_iscfunction(lua, -1) == 0))
    return {.kind = kNumbered, .whole = static_cast<lua_Integer>(Script::serial_of(lua, -1))};
  if (const NumberedObject* object = object_at(lua, -1))
    return {.kind = kNumbered, .whole = static_cast<lua_Integer>(object->serial)};
  return {.kind = kOther, .whole = reinterpret_cast<intptr_t>(lua_topointer(lua, -1))};
}

/// Its upvalues are the table, its keys in order, and how many of them have been visited.
int next_in_order(lua_State* lua) {
  for (lua_Integer visited = lua_tointeger(lua, lua_upvalueindex(3));;) {
    lua_settop(lua, 0);
    if (lua_rawgeti(lua, lua_upvalueindex(2), ++visited) == LUA_TNIL) return 1;
    lua_pushvalue(lua, 1);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL) continue;  // the loop has cleared it
    lua_pushinteger(lua, visited);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
  }
}

}  // namespace

int ordered_pairs(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 3);
    return 3;
  }
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  lua_newtable(lua);
  std::vector<KeyRank> ranks;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_copy(lua, -2, -1);
    ranks.push_back(rank_of_top(lua));
    ranks.back().slot = std::ssize(ranks);
    lua_rawseti(lua, 2, ranks.back().slot);
  }
  if (!std::ranges::is_sorted(ranks)) {
    std::ranges::sort(ranks);
    lua_createtable(lua, static_cast<int>(ranks.size()), 0);
    lua_Integer position = 0;
    for (const KeyRank& rank : ranks) {
      lua_rawgeti(lua, 2, rank.slot);
      lua_rawseti(lua, 3, ++position);
    }
    lua_replace(lua, 2);
  }
  lua_pushvalue(lua, 1);
  lua_insert(lua, 2);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_in_order, 3);
  lua_insert(lua, 1);
  lua_pushnil(lua);
  return 3;
}

}  // namespace raywright
