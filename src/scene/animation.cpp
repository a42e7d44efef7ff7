#include "scene/animation.h"

#include <mutex>

#include "base/parallel.h"

namespace raywright {

std::shared_ptr<const Animation> thread_safe(Animation animation) {
  animation.scene_at = [mutex = std::make_shared<std::mutex>(),
                        scene_at = std::move(animation.scene_at)](double time) {
    Scene scene;
    const std::lock_guard lock(*mutex);
    // While it holds the lock, this thread must not take on another run of a caller's parallel loop.
    in_isolation([&] { scene = scene_at(time); });
    return scene;
  };
  return std::make_shared<Animation>(std::move(animation));
}

}  // namespace raywright
