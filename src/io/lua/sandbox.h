// Lua's standard library as a scene sees it: nothing that writes, runs or varies from run to run.
#pragma once

#include "io/lua/script.h"

namespace raywright {

/// Sets the globals, and pushes a function that prints what io.write has left without an end of line.
void open_sandbox(lua_State* lua);

/// So that what a frame draws does not depend on the frames before it.
void restart_random_numbers(lua_State* lua);

/// Pushes the function that the text of a Lua file holds, however an editor saved it.
void push_file_chunk(lua_State* lua, std::string bytes, const std::filesystem::path& path);

/// Runs one of the Lua files that the program holds. It is passed the table on top of the stack, with
/// `functions`, `fail`, `warn` and `keeping_caller` added, and what it returns takes that table's place.
void run_built_in(lua_State* lua, const char* source, std::initializer_list<luaL_Reg> functions);

/// Where a file that a script names may be: beside the running file, beside the scene, or in the folder above
/// that, from which course scenes are often run.
std::array<std::filesystem::path, 3> places_for(lua_State* lua, std::string_view name);

}  // namespace raywright
