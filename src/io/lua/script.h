// A Lua state, held to limits of time and memory, whose errors name the scene's file and line.
#pragma once

#include <lua.hpp>

#include "io/file_access.h"
#include "io/lua/time_limit.h"
#include "scene/builder/builder.h"

namespace raywright {

/// For Lua's own values and for the shapes and materials that it makes, but not for the files that it loads.
inline constexpr size_t kMaxScriptBytes = size_t{1} << 30;

/// Lives in a shared_ptr, since an evaluation that will not stop keeps it.
class Script final : public Builder, public std::enable_shared_from_this<Script> {
 public:
  using Evaluation = std::function<std::vector<Scene>(lua_State*)>;

  Script(std::filesystem::path path, LoadOptions options);

  static Script& of(lua_State* lua) { return **static_cast<Script**>(lua_getextraspace(lua)); }

  /// Runs `evaluation` with a fresh allowance of time. It may call Lua and throw, and must own what it
  /// captures. Globals last from one evaluation to the next.
  std::vector<Scene> evaluate(Evaluation evaluation);

  /// Runs `body` for Lua, turning an exception into a Lua error that starts with the place.
  static int guard(lua_State* lua, lua_CFunction body);

  const std::filesystem::path& path() const { return path_; }
  const LoadOptions& options() const { return options_; }
  const FileAccess& access() const { return access_; }

  /// "file:line" of the innermost call that one of the scene's files made.
  std::string place(lua_State* lua) const;
  /// The folder of that file.
  std::filesystem::path calling_folder(lua_State* lua) const;

  void check_time() const override;
  void make_room(size_t bytes) override;

  /// Numbers that rise with each thing made, and so are the same in every run, as addresses are not.
  uint64_t next_serial() { return ++serial_; }
  /// Of a table or a function written in Lua.
  static uint64_t serial_of(lua_State* lua, int index);

 private:
  static void* allocate(void* script, void* block, size_t old_size, size_t new_size);
  static void watch_time(lua_State* lua, lua_Debug* event);
  NodePtr read_model(const std::filesystem::path& path) override;
  AnyImage read_image(const std::filesystem::path& path) override;
  Volume read_volume(const std::filesystem::path& path, const std::string& grid_name) override;
  /// Reading a file does not count against the script's time.
  template <typename Read>
  auto off_the_clock(const std::string& kind, const std::filesystem::path& path, const Read& read);
  void before_holding(size_t bytes) override;
  std::string time_fault() const;
  /// The message for the error that ended `lua`.
  std::string describe_failure(lua_State* lua, int status) const;

  std::filesystem::path path_;
  LoadOptions options_;
  FileAccess access_;
  TimeLimit time_;

  Evaluation evaluation_;
  std::vector<Scene> result_;
  std::optional<std::string> failure_;
  /// Where the script first found that its time was up.
  std::optional<std::string> stopped_at_;

  size_t lua_bytes_ = 0;
  std::map<std::pair<std::string, std::filesystem::path>, std::exception_ptr> unreadable_;
  uint64_t serial_ = 0;
  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_;
};

/// `Body`, fit to be called from Lua.
template <lua_CFunction Body>
int guarded(lua_State* lua) {
  return Script::guard(lua, Body);
}

inline void push_text(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

/// The string at `index`, or else a Lua error.
inline std::string_view text_at(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

}  // namespace raywright
