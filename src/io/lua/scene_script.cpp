#include "io/lua/scene_script.h"

#include <fmt/format.h>

#include "base/file.h"
#include "io/lua/course.h"
#include "io/lua/rw.h"
#include "io/lua/sandbox.h"
#include "io/lua/value.h"
#include "io/text.h"
#include "scene/animation.h"
#include "scene/sameness.h"

namespace raywright {
namespace {

using AnimationSlot = std::shared_ptr<std::optional<AnimationSource>>;

std::vector<Scene> run_scene_file(lua_State* lua, const std::string& source, const AnimationSlot& animation) {
  constexpr int kFinishPrinting = 1, kCourseScenes = 2, kReturned = 3;
  open_sandbox(lua);
  open_rw(lua);
  open_gr(lua, source);
  push_file_chunk(lua, source, Script::of(lua).path());
  lua_call(lua, 0, 1);
  lua_pushvalue(lua, kFinishPrinting);
  lua_call(lua, 0, 0);

  std::vector<Scene> scenes;
  const auto take = [&](const Value& value) {
    if (const auto* scene = value.as<Shared<Scene>>()) scenes.push_back(**scene);
    if (const auto* moving = value.as<Shared<AnimationSource>>()) *animation = **moving;
  };
  LuaValues(lua).at(kCourseScenes).each(take);
  if (scenes.empty()) take(LuaValues(lua).at(kReturned));
  if (scenes.empty() && !*animation) {
    throw Error(
        "the script must end with `return rw.scene{ ... }`, rw.studio or rw.animation, or call gr.render");
  }
  return scenes;
}

class SceneScript {
 public:
  SceneScript(const std::filesystem::path& path, LoadOptions options)
      : path_(path), options_(std::move(options)), source_(read_file(path)) {
    if (options_.on_read) options_.on_read(path);
    convert_to_utf8(source_, path.string());
  }

  /// From the top, in a new Lua state. There are no scenes if it returns an animation.
  std::vector<Scene> run() {
    script_ = std::make_shared<Script>(path_, options_);
    return script_->evaluate([source = source_, animation = animation_](lua_State* lua) {
      return run_scene_file(lua, source, animation);
    });
  }

  const AnimationSource& animation() const { return **animation_; }

  /// A function may keep things from call to call, as a simulation does. Then each frame is right only if
  /// all before it have been made, in order, even by a process that renders only some.
  Scene first_frame() {
    Scene first = call(0);
    const double fps = animation().fps, last = std::floor(animation().seconds * fps) - 1;
    try {
      if (last >= 1) {
        call(1 / fps);
        call(std::ceil(last / 2) / fps);
        remembers_ = !are_alike(call(last / fps), call(last / fps)) || !are_alike(first, call(0));
      }
    } catch (const Error&) {
      // Skipping frames may be all that was wrong.
      remembers_ = true;
    }
    return first;
  }

  bool remembers() const { return remembers_; }

  Scene frame_at(double seconds) {
    if (!remembers_) return call(seconds);
    const int64_t step = std::llround(seconds * animation().fps);
    if (step + 1 < next_step_) {
      next_step_ = kUnknownStep;
      run();
      next_step_ = 0;
    }
    // A call that is cut short leaves what the function keeps half changed.
    for (int64_t next = std::exchange(next_step_, kUnknownStep); next <= step; ++next)
      latest_ = call(static_cast<double>(next) / animation().fps);
    next_step_ = step + 1;
    return latest_;
  }

 private:
  static constexpr int64_t kUnknownStep = INT64_MAX;

  Scene call(double seconds) {
    const auto evaluation = [seconds, function = animation().function](lua_State* lua) {
      lua_rawgeti(lua, LUA_REGISTRYINDEX, function);
      restart_random_numbers(lua);
      lua_pushnumber(lua, seconds);
      lua_call(lua, 1, 1);
      const auto* scene = LuaValues(lua).at(-1).as<Shared<Scene>>();
      if (scene == nullptr)
        throw Error("rw.animation's function must return rw.scene{ ... } or rw.studio{ ... }");
      return std::vector{**scene};
    };
    try {
      return std::move(script_->evaluate(evaluation).front());
    } catch (const Error& error) {
      throw Error(fmt::format("{} (at t = {:g})", error.what(), seconds));
    }
  }

  std::filesystem::path path_;
  LoadOptions options_;
  std::string source_;
  std::shared_ptr<Script> script_;
  AnimationSlot animation_ = std::make_shared<std::optional<AnimationSource>>();
  bool remembers_ = false;
  int64_t next_step_ = kUnknownStep;
  Scene latest_;
};

}  // namespace

std::vector<Scene> run_scene_script(const std::filesystem::path& path, const LoadOptions& options) {
  const auto script = std::make_shared<SceneScript>(path, options);
  if (std::vector<Scene> scenes = script->run(); !scenes.empty()) return scenes;
  Scene first = script->first_frame();
  first.animation = std::make_shared<Animation>(
      Animation{script->animation().seconds, script->animation().fps,
                [script](double seconds) { return script->frame_at(seconds); }, script->remembers()});
  return {first};
}

}  // namespace raywright
