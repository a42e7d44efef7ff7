// What lies behind the public interface, and the crossing between the two.
#pragma once

#include <mutex>

#include "base/error.h"
#include "raywright/scene.h"
#include "scene/scene.h"

namespace rw {

/// The library's own names, many of which the public interface uses too.
namespace core = raywright;

struct Scene::Data {
  /// What all moments of a scene share.
  struct Source {
    std::filesystem::path file;
    core::WarningSink warn;
    std::shared_ptr<const core::Animation> animation;
    /// An animation makes one scene at a time.
    std::mutex animating;
  };

  std::shared_ptr<Source> source;
  /// With no animation of its own.
  core::Scene still;
};

/// Runs `work`, and turns its errors into the public kind.
template <typename Work>
auto with_public_errors(const Work& work) {
  try {
    return work();
  } catch (const core::Error& error) {
    throw Error(error.what());
  }
}

/// Throws unless the value lies from `least` to `most`.
void check_range(std::string_view name, double value, double least, double most);

inline core::Vec3d to_core(Vector v) {
  return {v.x, v.y, v.z};
}

inline Vector to_public(core::Vec3d v) {
  return {v.x, v.y, v.z};
}

}  // namespace rw
