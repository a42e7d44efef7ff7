#include "io/lua/sandbox.h"

#include <cstdio>

#include "io/lua/ordered_pairs.h"
#include "io/text.h"

namespace raywright {

/// The build makes this of sandbox.lua.
extern const char* const kSandboxSource;

namespace {

void make_plain_utf8(std::string& bytes, const std::filesystem::path& path) {
  convert_to_utf8(bytes, path.string());
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.erase(0, 3);
}

/// The first of the places that holds a file which may be read. It is an error if none does and the first is
/// out of bounds, unless the second argument is true.
int find_permitted(lua_State* lua) {
  const FileAccess& access = Script::of(lua).access();
  const auto places = places_for(lua, text_at(lua, 1));
  for (const std::filesystem::path& path : places) {
    std::error_code ignored;
    if (!access.permits(path) || !is_regular_file(path, ignored)) continue;
    push_text(lua, path.native());
    return 1;
  }
  if (!access.permits(places[0]) && lua_toboolean(lua, 2) == 0) access.refuse(places[0], text_at(lua, 1));
  return 0;
}

std::string read_permitted(lua_State* lua, const std::filesystem::path& path) {
  Script& script = Script::of(lua);
  script.make_room(file_size(path));
  return script.access().read(path);
}

int compile_file(lua_State* lua) {
  const std::filesystem::path path = text_at(lua, 1);
  push_file_chunk(lua, read_permitted(lua, path), path);
  if (lua_gettop(lua) > 2) {  // an environment was given
    lua_pushvalue(lua, 2);
    lua_setupvalue(lua, -2, 1);
  }
  return 1;
}

/// One of Lua's own file handles, on a copy in memory. Unless the second argument is true, the copy is UTF-8
/// with LF for CR LF.
int open_copy(lua_State* lua) {
  const std::filesystem::path path = text_at(lua, 1);
  std::string bytes = read_permitted(lua, path);
  if (lua_toboolean(lua, 2) == 0) {
    make_plain_utf8(bytes, path);
    size_t kept = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
      if (bytes[i] != '\r' || bytes[i + 1] != '\n') bytes[kept++] = bytes[i];
    }
    bytes.resize(kept);
  }
  // The spare bytes stand for the C library's buffer, so that open files count against the memory limit.
  auto* stream = new (lua_newuserdatauv(lua, sizeof(luaL_Stream) + bytes.size() + BUFSIZ, 0)) luaL_Stream{};
  luaL_setmetatable(lua, LUA_FILEHANDLE);
  char* const copy = reinterpret_cast<char*>(stream + 1);
  bytes.copy(copy, bytes.size());
  stream->f = fmemopen(copy, bytes.size(), "r");
  if (stream->f == nullptr) throw std::bad_alloc();
  stream->closef = [](lua_State* closing) {
    const auto* handle = static_cast<luaL_Stream*>(lua_touserdata(closing, 1));
    return luaL_fileresult(closing, std::fclose(handle->f) == 0 ? 1 : 0, nullptr);
  };
  return 1;
}

int print_script_line(lua_State* lua) {
  const auto& print = Script::of(lua).options().print;
  if (print) print(std::string(text_at(lua, 1)));
  return 0;
}

int fail_at_caller(lua_State* lua) {
  throw Error(std::string(text_at(lua, 1)));
}

int warn_at_caller(lua_State* lua) {
  const Script& script = Script::of(lua);
  script.options().warn(script.place(lua) + ": " + std::string(text_at(lua, 1)));
  return 0;
}

/// Wraps a Lua function in a C one. `return f()` drops the caller's file and line only if f is written in
/// Lua.
int keeping_caller(lua_State* lua) {
  const lua_CFunction call_wrapped = [](lua_State* inner) {
    lua_pushvalue(inner, lua_upvalueindex(1));
    lua_insert(inner, 1);
    lua_call(inner, lua_gettop(inner) - 1, LUA_MULTRET);
    return lua_gettop(inner);
  };
  lua_pushcclosure(lua, call_wrapped, 1);
  return 1;
}

}  // namespace

void restart_random_numbers(lua_State* lua) {
  constexpr const char* kSeed = "seed of frames";
  lua_getfield(lua, LUA_REGISTRYINDEX, "randomseed");
  if (lua_getfield(lua, LUA_REGISTRYINDEX, kSeed) == LUA_TNIL) {
    // Drawn once, so that the script's own seed still counts.
    lua_pop(lua, 1);
    lua_getfield(lua, LUA_REGISTRYINDEX, "random");
    lua_pushinteger(lua, 0);
    lua_call(lua, 1, 1);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, kSeed);
  }
  lua_call(lua, 1, 0);
}

void open_sandbox(lua_State* lua) {
  for (const luaL_Reg& library : std::initializer_list<luaL_Reg>{{LUA_GNAME, luaopen_base},
                                                                 {LUA_COLIBNAME, luaopen_coroutine},
                                                                 {LUA_TABLIBNAME, luaopen_table},
                                                                 {LUA_STRLIBNAME, luaopen_string},
                                                                 {LUA_MATHLIBNAME, luaopen_math},
                                                                 {LUA_UTF8LIBNAME, luaopen_utf8}}) {
    luaL_requiref(lua, library.name, library.func, 1);
    lua_pop(lua, 1);
  }
  lua_register(lua, "pairs", guarded<ordered_pairs>);
  lua_getglobal(lua, LUA_MATHLIBNAME);
  for (const char* name : {"random", "randomseed"}) {
    lua_getfield(lua, -1, name);
    lua_setfield(lua, LUA_REGISTRYINDEX, name);
  }
  lua_pop(lua, 1);
  // The real `io` goes to sandbox.lua alone, as the table that it is passed.
  lua_pushcfunction(lua, luaopen_io);
  lua_call(lua, 0, 1);
  run_built_in(lua, kSandboxSource,
               {{"find", guarded<find_permitted>},
                {"compile", guarded<compile_file>},
                {"open_copy", guarded<open_copy>},
                {"print", guarded<print_script_line>}});
}

void push_file_chunk(lua_State* lua, std::string bytes, const std::filesystem::path& path) {
  make_plain_utf8(bytes, path);
  if (bytes.starts_with('#')) bytes.insert(0, "--");  // as Lua's own loader skips such a line
  if (luaL_loadbufferx(lua, bytes.data(), bytes.size(), ("@" + path.string()).c_str(), "t") == LUA_OK) return;
  if (text_at(lua, -1).find("near '<\\") != std::string_view::npos) {
    push_text(lua,
              "; outside strings and comments Lua takes plain ASCII, so no curly quotes or no-break spaces");
    lua_concat(lua, 2);
  }
  lua_error(lua);
}

void run_built_in(lua_State* lua, const char* source, std::initializer_list<luaL_Reg> functions) {
  std::vector<luaL_Reg> all(functions);
  all.insert(all.end(), {{"fail", guarded<fail_at_caller>},
                         {"warn", guarded<warn_at_caller>},
                         {"keeping_caller", keeping_caller},
                         {}});
  luaL_setfuncs(lua, all.data(), 0);
  if (luaL_loadbufferx(lua, source, std::string_view(source).size(), "=[built in]", "t") != LUA_OK)
    lua_error(lua);
  lua_insert(lua, -2);
  lua_call(lua, 1, 1);
}

std::array<std::filesystem::path, 3> places_for(lua_State* lua, std::string_view name) {
  if (name.find('\0') != std::string_view::npos) throw Error(quote(name) + " is not a file's name");
  std::string portable(name);
  std::ranges::replace(portable, '\\', '/');
  const Script& script = Script::of(lua);
  const std::filesystem::path home = script.path().parent_path();
  return {script.calling_folder(lua) / portable, home / portable, home / ".." / portable};
}

}  // namespace raywright
