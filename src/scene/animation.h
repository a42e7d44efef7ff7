// How a scene changes with time.
#pragma once

#include <functional>
#include <optional>

#include "scene/scene.h"

namespace raywright {

/// In frames a second.
inline constexpr NumberRange kFrameRate{0.001, 1000};

struct Animation {
  double seconds = 0;
  /// Frames a second, if it asks for a rate.
  std::optional<double> fps{};
  /// The scene at a time from 0 to `seconds`, which depends on nothing else. Its scenes share the meshes,
  /// textures and materials that do not change, so what is made from those can be kept. One call at a time.
  std::function<Scene(double seconds)> scene_at;
  /// Whether it has scenes only for whole frames.
  bool is_stepped = false;
};

/// The same, but any number of threads may ask it for scenes. They take turns.
std::shared_ptr<const Animation> thread_safe(Animation animation);

/// With `change` made to the root of each of its frames.
inline Scene with_root_changed(Scene scene, const std::function<NodePtr(const NodePtr&)>& change) {
  scene.root = change(scene.root);
  if (!scene.animation) return scene;
  Animation animation = *scene.animation;
  animation.scene_at = [change, unchanged = std::move(animation.scene_at)](double time) {
    Scene frame = unchanged(time);
    frame.root = change(frame.root);
    return frame;
  };
  scene.animation = std::make_shared<Animation>(std::move(animation));
  return scene;
}

}  // namespace raywright
