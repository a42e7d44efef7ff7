// The values that the constructors of `rw` return.
#pragma once

#include "io/lua/script.h"

namespace raywright {

/// Counting each path to one.
inline constexpr size_t kMaxScriptLights = 1'000'000;

/// What something comes to once its groups are unfolded.
struct UnfoldedSize {
  size_t depth = 0, placements = 0, lights = 0;
  /// The least and most by which the transforms along any path multiply a volume.
  double least_growth = 1, most_growth = 1;

  /// Puts `other` beside what is counted so far. Both throw past a limit.
  void add(const UnfoldedSize& other);
  /// With a node around it.
  UnfoldedSize enclosed(const Transform& transform) const;
};

/// Nodes hold no lights, so these have a hierarchy of their own until the scene is made.
struct LightGroup {
  Transform transform{};
  std::optional<Light> light{};
  std::vector<Shared<LightGroup>> children{};
};

/// A shape, a light or a group. Either pointer may be null.
struct SceneItem {
  NodePtr node{};
  Shared<LightGroup> lights{};
  UnfoldedSize size{};
};

struct ScriptAnimation {
  double seconds, fps;
  /// Its place in Lua's registry.
  int function = 0;
};

using ScriptObject = std::variant<SceneItem, MaterialPtr, Shared<TextureMap>, Shared<Camera>,
                                  Shared<Environment>, Shared<Scene>, Shared<ScriptAnimation>>;

/// Before the first of them is pushed.
void register_objects(lua_State* lua);
void push_object(lua_State* lua, ScriptObject object);

struct NumberedObject {
  ScriptObject object;
  uint64_t serial;
};

/// Null if something else stands at `index`.
const NumberedObject* object_at(lua_State* lua, int index);

/// "a material", and the like.
std::string_view describe(const ScriptObject& object);

}  // namespace raywright
