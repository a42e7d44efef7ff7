// What the builder's constructors return. None of it ever changes.
#pragma once

#include "scene/scene.h"

namespace raywright {

/// Counting each path to one.
inline constexpr size_t kMaxBuiltLights = 1'000'000;

/// What something comes to once its groups are unfolded.
struct UnfoldedSize {
  size_t depth = 0, placements = 0, lights = 0;
  /// The least and most by which the transforms along any path multiply a volume.
  double least_growth = 1, most_growth = 1;
  /// Whether anything in it has one of its own.
  bool has_material = false;
  bool moves = false;

  static UnfoldedSize of(const Node& node);

  /// Puts `other` beside what is counted so far. Both throw past a limit.
  void add(const UnfoldedSize& other);
  /// With a node around it.
  UnfoldedSize enclosed(const Node& node) const;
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

struct AnimationSource {
  double seconds, fps;
  /// What ValueSource::keep gave for its function.
  int function = 0;
};

using Object = std::variant<SceneItem, MaterialPtr, TexturePtr, Shared<Medium>, Shared<Volume>,
                            Shared<Camera>, Shared<Environment>, Shared<Scene>, Shared<AnimationSource>>;

/// For each kind of Object: its name as a type, and as a noun.
struct ObjectKind {
  std::string_view type, noun;
};
inline constexpr std::array<ObjectKind, std::variant_size_v<Object>> kObjectKinds{{
    {"Item", "a shape or group"},
    {"Material", "a material"},
    {"Texture", "a texture"},
    {"Medium", "a medium"},
    {"Volume", "a volume"},
    {"Camera", "a camera"},
    {"Environment", "an environment"},
    {"Scene", "a scene"},
    {"Animation", "an animation"},
}};

template <typename Kind>
const ObjectKind& kind_of() {
  return kObjectKinds[Object(Kind{}).index()];
}

/// "a material", and the like.
std::string_view describe(const Object& object);

}  // namespace raywright
