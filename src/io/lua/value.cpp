#include "io/lua/value.h"

#include <fmt/format.h>

#include <charconv>

#include "base/spelling.h"
#include "base/words.h"

namespace raywright {
namespace {

constexpr int kSpareSlots = 8;

/// Of the key that lua_next left, if it is a position in a list; else 0.
lua_Integer position_of_key(lua_State* lua) {
  return lua_isinteger(lua, -2) != 0 ? std::max<lua_Integer>(lua_tointeger(lua, -2), 0) : 0;
}

/// The suggestion if there is one, and else all the names.
std::string help_with(std::string_view typed, std::span<const std::string> names) {
  const std::string nearest = suggest(typed.substr(0, 100), names);
  return nearest.empty() ? fmt::format("; known are {}", fmt::join(names, ", ")) : nearest;
}

}  // namespace

double LuaValue::number(const NumberRange& range, std::optional<double> fallback) const {
  if (!*this && fallback) return *fallback;
  if (type() != LUA_TNUMBER) fail_expecting(range.phrase);
  const double value = lua_tonumber(lua_, index_);
  if (value >= range.least && value <= range.most) return value;
  if (std::abs(value) > kMaxCoordinate && range.most == kMaxCoordinate)
    fail_expecting(fmt::format("{}, within the limit of {}", range.phrase, kMaxCoordinate));
  fail_expecting(range.phrase);
}

int64_t LuaValue::integer(int64_t least, int64_t most, std::optional<int64_t> fallback) const {
  if (!*this && fallback) return *fallback;
  int is_whole = 0;
  const int64_t value = type() == LUA_TNUMBER ? lua_tointegerx(lua_, index_, &is_whole) : 0;
  if (is_whole == 0 || value < least || value > most)
    fail_expecting(fmt::format("a whole number from {} to {}", least, most));
  return value;
}

uint32_t LuaValue::index_into(size_t count) const {
  const lua_Integer value = type() == LUA_TNUMBER ? lua_tointeger(lua_, index_) : 0;
  if (value < 1 || static_cast<size_t>(value) > count)
    fail_expecting(fmt::format("an index from 1 to {}", count));
  return static_cast<uint32_t>(value - 1);
}

bool LuaValue::flag(bool fallback) const {
  if (!*this) return fallback;
  if (type() != LUA_TBOOLEAN) fail_expecting("true or false");
  return lua_toboolean(lua_, index_) != 0;
}

std::string_view LuaValue::text() const {
  if (type() != LUA_TSTRING) fail_expecting("a string");
  return text_at(lua_, index_);
}

size_t LuaValue::choice(std::initializer_list<std::string_view> names) const {
  if (!*this) return 0;
  const std::string_view typed = type() == LUA_TSTRING ? text() : "";
  const auto* found =
      std::ranges::find_if(names, [&](std::string_view name) { return equals_ignoring_case(name, typed); });
  if (found == names.end()) fail_expecting(fmt::format("'{}'", fmt::join(names, "' or '")));
  return static_cast<size_t>(found - names.begin());
}

void LuaValue::read(std::span<double> numbers, const NumberRange& range) const {
  if (type() != LUA_TTABLE || lua_rawlen(lua_, index_) != numbers.size())
    fail_expecting(fmt::format("a list of {} numbers", numbers.size()));
  for (size_t i = 0; i < numbers.size(); ++i)
    with_item(i + 1, [&](const LuaValue& item) { numbers[i] = item.number(range); });
}

Vec3d LuaValue::vector(std::optional<Vec3d> fallback) const {
  if (*this ? type() != LUA_TTABLE : !fallback) fail_expecting("a list of 3 numbers");
  return triple(kAnyNumber, fallback);
}

Vec3d LuaValue::direction(std::optional<Vec3d> fallback) const {
  const Vec3d value = vector(fallback);
  if (length(value) == 0) fail("has zero length, so it gives no direction");
  return value;
}

Vec3d LuaValue::triple(const NumberRange& range, std::optional<Vec3d> fallback) const {
  if (!*this && fallback) return *fallback;
  if (type() == LUA_TNUMBER) return Vec3d::all(number(range));
  if (type() != LUA_TTABLE) fail_expecting("a number or a list of 3");
  std::array<double, 3> numbers{};
  read(numbers, range);
  return {numbers[0], numbers[1], numbers[2]};
}

Color LuaValue::color(const NumberRange& range, std::optional<Color> fallback) const {
  if (!*this && fallback) return *fallback;
  if (type() == LUA_TNUMBER || type() == LUA_TTABLE) return to_float(triple(range));
  const std::string_view code = type() == LUA_TSTRING ? text() : "";
  uint32_t rgb = 0;
  if (code.size() != 7 || code[0] != '#' ||
      std::from_chars(&code[1], &code[6] + 1, rgb, 16).ptr != &code[6] + 1)
    fail_expecting("a colour: {r, g, b}, one number or \"#rrggbb\"");
  return hex_color(rgb);
}

size_t LuaValue::size() const {
  if (type() != LUA_TTABLE) fail_expecting("a list");
  luaL_checkstack(lua_, kSpareSlots, nullptr);
  size_t count = 0;
  lua_Integer last = 0;
  for (lua_pushnil(lua_); lua_next(lua_, index_) != 0; lua_pop(lua_, 1), ++count) {
    const lua_Integer position = position_of_key(lua_);
    if (position == 0)
      fail("must be a plain list, counted from 1, but has the key " + LuaValue(lua_, -2, "").shown());
    last = std::max(last, position);
  }
  check_no_holes(count, last);
  return count;
}

void LuaValue::check_no_holes(size_t count, lua_Integer last) const {
  if (static_cast<size_t>(last) == count) return;
  for (size_t position = 1;; ++position) {
    with_item(position, [](const LuaValue& item) {
      if (!item) item.fail("is nil, which leaves a hole in the list; is a variable misspelt?");
    });
  }
}

LuaValue LuaValue::push_item(size_t position) const {
  luaL_checkstack(lua_, kSpareSlots, nullptr);
  const bool present = lua_rawgeti(lua_, index_, static_cast<lua_Integer>(position)) != LUA_TNIL;
  LuaValue item(lua_, present ? lua_gettop(lua_) : 0, "");
  item.list_ = this;
  item.position_ = position;
  return item;
}

std::string LuaValue::name() const {
  std::string positions;
  const LuaValue* outer = this;
  for (; outer->list_ != nullptr; outer = outer->list_)
    positions.insert(0, fmt::format("[{}]", outer->position_));
  return outer->key_.empty() ? "item " + positions : fmt::format("'{}{}'", outer->key_, positions);
}

std::string LuaValue::shown() const {
  switch (type()) {
    case LUA_TNUMBER: {
      const double value = lua_tonumber(lua_, index_);
      return std::isnan(value) ? "NaN" : fmt::format("{}", value);
    }
    case LUA_TSTRING: return "the string " + quote(text());
    case LUA_TBOOLEAN: return flag(false) ? "true" : "false";
    case LUA_TTABLE: return fmt::format("a list of {}", lua_rawlen(lua_, index_));
    default:
      if (const NumberedObject* found = object_at(lua_, index_)) return std::string(describe(found->object));
      return fmt::format("a {}", luaL_typename(lua_, index_));
  }
}

void LuaValue::fail_expecting(std::string_view expected) const {
  fail(*this ? fmt::format("must be {}, not {}", expected, shown())
             : fmt::format("is missing; it must be {}", expected));
}

void LuaValue::fail(std::string_view fault) const {
  throw Error(fmt::format("{} {}", name(), fault));
}

LuaTable::LuaTable(const LuaValue& table, std::span<const std::string> keys, size_t most_items)
    : table_(table), old_top_(lua_gettop(table.lua_)) {
  lua_State* const state = lua();
  if (table.type() != LUA_TTABLE) table.fail_expecting("a table");
  luaL_checkstack(state, static_cast<int>(keys.size()) + kSpareSlots, nullptr);
  given_.reserve(keys.size());
  lua_Integer last = 0;
  // Lua visits keys in another order in each run, and the message should not change with it.
  std::optional<std::string_view> least_unknown;
  for (lua_pushnil(state); lua_next(state, table.index_) != 0;) {
    if (const lua_Integer position = position_of_key(state)) {
      ++item_count_;
      last = std::max(last, position);
    } else if (lua_type(state, -2) != LUA_TSTRING) {
      throw Error(LuaValue(state, -2, "").shown() + " cannot be a key; items count from 1");
    } else if (const std::string_view key = text_at(state, -2); std::ranges::find(keys, key) == keys.end()) {
      least_unknown = std::min(key, least_unknown.value_or(key));
    } else {
      given_.push_back(key);
      lua_insert(state, -2);
      continue;
    }
    lua_pop(state, 1);
  }
  if (least_unknown) throw Error("unknown key " + quote(*least_unknown) + help_with(*least_unknown, keys));
  if (static_cast<size_t>(last) > most_items) {
    table.with_item(static_cast<size_t>(last), [&](const LuaValue& item) {
      item.fail(fmt::format("({}) needs a key; known are {}", item.shown(), fmt::join(keys, ", ")));
    });
  }
  table.check_no_holes(item_count_, last);
}

LuaTable::~LuaTable() {
  // While a Lua error unwinds, its message is on top of the stack.
  if (std::uncaught_exceptions() == exceptions_) lua_settop(lua(), old_top_);
}

LuaValue LuaTable::operator[](std::string_view key) const {
  const auto found = std::ranges::find(given_, key);
  return {lua(), found == given_.end() ? 0 : old_top_ + 1 + static_cast<int>(found - given_.begin()), key};
}

LuaValue LuaTable::item(size_t position, std::string_view name) const {
  return {lua(), table_.push_item(position).index_, name};
}

}  // namespace raywright
