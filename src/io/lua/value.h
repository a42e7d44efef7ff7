// Lua's values, as the builder reads them.
#pragma once

#include "io/lua/object.h"
#include "scene/builder/value.h"

namespace raywright {

/// A handle is a place on the stack.
class LuaValues final : public ValueSource {
 public:
  explicit LuaValues(lua_State* lua) : lua_(lua) {}

  /// Good while this lives.
  Value at(int index) { return {*this, lua_absindex(lua_, index), ""}; }

  Type type(Handle value) override;
  double number(Handle value) override;
  std::string_view text(Handle value) override;
  Keys keys(Handle table) override;
  size_t length(Handle table) override;
  const Object* object(Handle value) override;
  /// Its place in Lua's registry.
  int keep(Handle function) override;
  Handle item(Handle table, size_t position) override;
  Handle field(Handle table, std::string_view name) override;
  void release(int count) override;
  /// From the file that is running.
  std::filesystem::path find_file(const std::string& name) override;

 private:
  lua_State* lua_;
};

}  // namespace raywright
