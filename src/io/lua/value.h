// Reading what a script passes. Each error names the key, what it must be, and what it is.
#pragma once

#include <limits>
#include <span>

#include "io/lua/object.h"
#include "io/model_limits.h"

namespace raywright {

struct NumberRange {
  double least, most;
  std::string_view phrase;
};

inline constexpr double kLeastPositive = std::numeric_limits<double>::min();
inline constexpr NumberRange kAnyNumber{-kMaxCoordinate, kMaxCoordinate, "a finite number"};
inline constexpr NumberRange kPositiveNumber{kLeastPositive, kMaxCoordinate, "a positive number"};
inline constexpr NumberRange kZeroOrMore{0, kMaxCoordinate, "a number that is not negative"};
inline constexpr NumberRange kZeroToOne{0, 1, "a number from 0 to 1"};

/// A value on Lua's stack, or one that was not given. Without a fallback, reading the latter is an error.
class LuaValue {
 public:
  /// An `index` of 0 stands for no value.
  LuaValue(lua_State* lua, int index, std::string_view key) : lua_(lua), index_(index), key_(key) {}

  explicit operator bool() const { return index_ != 0; }
  /// As lua_type gives it.
  int type() const { return index_ != 0 ? lua_type(lua_, index_) : LUA_TNONE; }

  double number(const NumberRange& range = kAnyNumber, std::optional<double> fallback = {}) const;
  int64_t integer(int64_t least, int64_t most, std::optional<int64_t> fallback = {}) const;
  /// Given from 1 to `count`, and returned from 0.
  uint32_t index_into(size_t count) const;
  bool flag(bool fallback) const;
  std::string_view text() const;
  /// Where the value stands among `names`. The first is the default.
  size_t choice(std::initializer_list<std::string_view> names) const;

  /// A list of exactly as many numbers as `numbers` has room for.
  void read(std::span<double> numbers, const NumberRange& range = kAnyNumber) const;
  Vec3d vector(std::optional<Vec3d> fallback = {}) const;
  /// A vector with some length.
  Vec3d direction(std::optional<Vec3d> fallback = {}) const;
  /// Three numbers, or one that stands for them all.
  Vec3d triple(const NumberRange& range, std::optional<Vec3d> fallback = {}) const;
  /// A triple, or "#rrggbb".
  Color color(const NumberRange& range, std::optional<Color> fallback = {}) const;

  /// Null unless it is that kind of ScriptObject.
  template <typename Kind>
  const Kind* as() const {
    const NumberedObject* found = index_ != 0 ? object_at(lua_, index_) : nullptr;
    return found != nullptr ? std::get_if<Kind>(&found->object) : nullptr;
  }

  /// Keeps the value for as long as the script, and gives its place in Lua's registry.
  int keep() const {
    lua_pushvalue(lua_, index_);
    return luaL_ref(lua_, LUA_REGISTRYINDEX);
  }

  /// The length of a list, which must have no holes and no named keys.
  size_t size() const;

  /// Calls `visit` with one of a table's items, which is absent if it is nil.
  template <typename Visit>
  void with_item(size_t position, const Visit& visit) const {
    visit(push_item(position));
    lua_pop(lua_, 1);
  }

  template <typename Visit>
  void each(const Visit& visit) const {
    const size_t count = size();
    for (size_t position = 1; position <= count; ++position) with_item(position, visit);
  }

  /// "'radius' must be EXPECTED, not -1"
  [[noreturn]] void fail_expecting(std::string_view expected) const;
  /// "'radius' FAULT"
  [[noreturn]] void fail(std::string_view fault) const;

 private:
  friend class LuaTable;

  LuaValue push_item(size_t position) const;
  /// Throws unless the `count` positions that a table uses, the greatest being `last`, start at 1.
  void check_no_holes(size_t count, lua_Integer last) const;
  std::string name() const;
  std::string shown() const;

  lua_State* lua_;
  int index_;
  std::string_view key_;
  /// For an item of a list.
  const LuaValue* list_ = nullptr;
  size_t position_ = 0;
};

/// A table with known keys and perhaps some items. The keys' values stay on Lua's stack while it lives.
class LuaTable {
 public:
  static constexpr size_t kAnyItems = SIZE_MAX;

  /// Refuses other keys, holes, and more items than `most_items`.
  LuaTable(const LuaValue& table, std::span<const std::string> keys, size_t most_items);
  LuaTable(const LuaTable&) = delete;
  LuaTable& operator=(const LuaTable&) = delete;
  ~LuaTable();

  LuaValue operator[](std::string_view key) const;
  size_t item_count() const { return item_count_; }

  /// One of a few items with a meaning each, which messages call `name`. It stays on the stack.
  LuaValue item(size_t position, std::string_view name) const;

  template <typename Visit>
  void each_item(const Visit& visit) const {
    for (size_t position = 1; position <= item_count_; ++position) table_.with_item(position, visit);
  }

  lua_State* lua() const { return table_.lua_; }
  Script& script() const { return Script::of(lua()); }

 private:
  LuaValue table_;
  int old_top_;
  int exceptions_ = std::uncaught_exceptions();
  /// Their values follow `old_top_` in the same order.
  std::vector<std::string_view> given_;
  size_t item_count_ = 0;
};

}  // namespace raywright
