#include "io/lua/course.h"

#include <fmt/core.h>

#include "base/words.h"
#include "image/image_file.h"
#include "io/lua/object.h"
#include "io/lua/sandbox.h"

namespace raywright {

/// The build makes this of gr.lua.
extern const char* const kCourseSource;

namespace {

int find_course_mesh(lua_State* lua) {
  const std::string_view name = text_at(lua, 1);
  const Script& script = Script::of(lua);
  const auto places = places_for(lua, name);
  const auto* found = std::ranges::find_if(places, [&](const std::filesystem::path& path) {
    std::error_code ignored;
    return script.access().permits(path) && is_regular_file(path, ignored);
  });
  try {
    push_text(
        lua, absolute(found != places.end() ? *found : script.access().find(name, script.calling_folder(lua)))
                 .native());
  } catch (const Error&) {
    // It may be in the folder above, which must not be told.
    script.access().refuse(places.back(), name);
  }
  return 1;
}

/// The way to a file from the working folder, with no links among its folders. Empty if it lies outside.
std::filesystem::path under_working_folder(const std::filesystem::path& file) {
  std::error_code failure;
  const std::filesystem::path home = std::filesystem::canonical(".");
  std::filesystem::path reached = file.has_root_directory() ? file.root_path() : home;
  // A step at a time, since weakly_canonical follows neither a link to nothing nor any after a missing
  // folder.
  for (const std::filesystem::path& step : file.relative_path().parent_path()) {
    reached = (reached / step).lexically_normal();
    if (is_symlink(reached, failure)) reached = canonical(reached, failure);
    if (reached.empty()) return {};
  }
  const std::filesystem::path inside =
      (reached / file.filename()).lexically_normal().lexically_relative(home);
  return inside.empty() || *inside.begin() == ".." ? std::filesystem::path() : inside;
}

/// The course's own renderer writes a PNG, whatever the name.
std::string picture_name(lua_State* lua, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const std::filesystem::path last = std::filesystem::path(name).filename();
  if (last.empty() || last == "." || last == ".." || name.find('\0') != std::string::npos)
    throw Error("gr.render: " + quote(name) + " is not a file's name");
  std::filesystem::path path = under_working_folder(name);
  if (path.empty())
    throw Error("gr.render writes only under the working folder, and " + quote(name) + " is not there");
  if (has_image_extension(path)) return path;
  if (path.has_extension()) {
    const Script& script = Script::of(lua);
    script.options().warn(
        fmt::format("{}: gr.render: {} is not a format that is written, so the picture is {}",
                    script.place(lua), quote(path.extension().string()), quote(name + ".png")));
  }
  return path.concat(".png");
}

/// From a scene and the name of its picture.
int make_course_scene(lua_State* lua) {
  Scene scene = *std::get<Shared<Scene>>(object_at(lua, 1)->object);
  scene.from_course = true;
  scene.output = picture_name(lua, std::string(text_at(lua, 2)));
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
  const std::filesystem::path readobj = script.path().parent_path() / "readobj.lua";
  if (script.options().on_sought) script.options().on_sought(readobj);
  set_flag("has_readobj", exists(readobj, ignored));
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
