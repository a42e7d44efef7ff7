#include "load/lua/course.h"

#include "base/words.h"
#include "image/image_file.h"
#include "load/lua/object.h"
#include "load/lua/sandbox.h"

namespace raywright {

/// The build makes this of gr.lua.
extern const char* const kCourseSource;

namespace {

/// Like rw.model, gr.mesh may name any path.
int find_course_mesh(lua_State* lua) {
  const std::string_view name = text_at(lua, 1);
  const auto places = places_for(lua, name);
  const auto* found = std::ranges::find_if(places, [](const std::filesystem::path& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored);
  });
  const Script& script = Script::of(lua);
  push_text(lua,
            absolute(found != places.end() ? *found : script.access().find(name, script.calling_folder(lua)))
                .native());
  return 1;
}

bool is_under_working_folder(const std::filesystem::path& file) {
  std::error_code failure;
  const std::filesystem::path home = std::filesystem::canonical(".");
  std::filesystem::path reached = file.has_root_directory() ? file.root_path() : home;
  // A step at a time, since weakly_canonical follows neither a link to nothing nor any after a missing
  // folder.
  for (const std::filesystem::path& step : file.relative_path()) {
    reached = (reached / step).lexically_normal();
    if (is_symlink(reached, failure)) reached = canonical(reached, failure);
    if (reached.empty()) return false;
  }
  const std::filesystem::path inside = reached.lexically_relative(home);
  return !inside.empty() && *inside.begin() != "..";
}

/// From a scene and the name of its picture.
int make_course_scene(lua_State* lua) {
  Scene scene = *std::get<Shared<Scene>>(object_at(lua, 1)->object);
  scene.from_course = true;
  scene.output = text_at(lua, 2);
  std::ranges::replace(scene.output, '\\', '/');
  if (scene.output.find('\0') != std::string::npos || !is_under_working_folder(scene.output))
    throw Error("gr.render writes only under the working folder, and " + quote(scene.output) +
                " is not there");
  naming_file("gr.render", [&] { return image_format_for(scene.output); });
  const size_t bytes = scene.lights.size() * sizeof(Light) + scene.output.size();
  push_object(lua, Script::of(lua).hold(std::move(scene), bytes));
  return 1;
}

}  // namespace

void open_gr(lua_State* lua, std::string_view source) {
  const Script& script = Script::of(lua);
  lua_newtable(lua);
  const auto set_flag = [&](const char* name, bool value) {
    lua_pushboolean(lua, value ? 1 : 0);
    lua_setfield(lua, -2, name);
  };
  std::error_code ignored;
  set_flag("has_readobj", exists(script.path().parent_path() / "readobj.lua", ignored));
  set_flag("mentions_table_unpack", source.find("table.unpack") != std::string_view::npos);
  if (const auto dialect = script.options().dialect) {
    push_text(lua, dialect == Dialect::kOld ? "old" : "new");
    lua_setfield(lua, -2, "dialect");
  }
  lua_pushinteger(lua, kMaxNodeDepth);
  lua_setfield(lua, -2, "max_depth");
  run_built_in(lua, kCourseSource,
               {{"find_mesh", guarded<find_course_mesh>}, {"course_scene", guarded<make_course_scene>}});
}

}  // namespace raywright
