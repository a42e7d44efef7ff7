#include "load/lua/scene_script.h"

#include "base/file.h"
#include "load/lua/course.h"
#include "load/lua/rw.h"
#include "load/lua/sandbox.h"
#include "load/text.h"

namespace raywright {
namespace {

std::vector<Scene> run_scene_file(lua_State* lua, const std::string& source) {
  constexpr int kFinishPrinting = 1, kCourseScenes = 2, kReturned = 3;
  open_sandbox(lua);
  open_rw(lua);
  open_gr(lua, source);
  push_file_chunk(lua, source, Script::of(lua).path());
  lua_call(lua, 0, 1);
  lua_pushvalue(lua, kFinishPrinting);
  lua_call(lua, 0, 0);

  std::vector<Scene> scenes;
  const auto take = [&](const LuaValue& value) {
    if (const auto* scene = value.as<Shared<Scene>>()) scenes.push_back(**scene);
  };
  LuaValue(lua, kCourseScenes, "").each(take);
  if (scenes.empty()) take(LuaValue(lua, kReturned, ""));
  if (scenes.empty())
    throw Error(
        "the script must end with `return rw.scene{ ... }` or `return rw.studio{ ... }`, or call gr.render");
  return scenes;
}

}  // namespace

SceneScript::SceneScript(const std::filesystem::path& path, const LoadOptions& options)
    : script_(std::make_shared<Script>(path, options)) {}

std::vector<Scene> SceneScript::run() {
  const std::filesystem::path& path = script_->path();
  std::string source = read_file(path);
  if (script_->options().on_read) script_->options().on_read(path);
  convert_to_utf8(source, path.string());
  return script_->evaluate(
      [source = std::move(source)](lua_State* lua) { return run_scene_file(lua, source); });
}

}  // namespace raywright
