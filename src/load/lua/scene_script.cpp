#include "load/lua/scene_script.h"

#include "base/file.h"
#include "load/lua/rw.h"
#include "load/lua/sandbox.h"

namespace raywright {

SceneScript::SceneScript(const std::filesystem::path& path, const LoadOptions& options)
    : script_(std::make_shared<Script>(path, options)) {}

std::vector<Scene> SceneScript::run() {
  std::string source = read_file(script_->path());
  if (script_->options().on_read) script_->options().on_read(script_->path());
  return script_->evaluate([source = std::move(source)](lua_State* lua) {
    open_sandbox(lua);
    open_rw(lua);
    push_file_chunk(lua, source, Script::of(lua).path());
    lua_call(lua, 0, 1);
    const NumberedObject* result = object_at(lua, -1);
    if (const auto* scene = result != nullptr ? std::get_if<Shared<Scene>>(&result->object) : nullptr)
      return std::vector{**scene};
    throw Error(
        "the script must end with `return rw.scene{ ... }` or `return rw.studio{ ... }`, or call gr.render");
  });
}

}  // namespace raywright
