// Light that counts only if nothing blocks it.
#pragma once

#include <functional>
#include <vector>

#include "render/tracer.h"

namespace raywright {

class ShadowQueue {
 public:
  struct Light {
    Color color;
    /// The caller's own, to know it again.
    uint32_t slot;
    /// Where the ray starts; null is air.
    const WorldMaterial* medium = nullptr;
    /// Tinted but not bent, which is not physical. Holes that alpha makes always let light through.
    bool passes_glass = false;
    /// For a point that stands in for a glowing shape.
    bool passes_lamps = false;
  };

  using Receiver = std::function<void(std::span<const Light> arrived)>;

  /// `coherent` says that neighbouring rays will make narrow bundles.
  ShadowQueue(Tracing& tracing, Receiver receiver, bool coherent = false);

  /// A ray that is not endless has t_max = 1. The receiver may be called at once.
  void add(const Ray& ray, const Light& light) {
    rays_.push_back(ray);
    lights_.push_back(light);
    if (rays_.size() == kMostRays) flush();
  }

  /// Hands the receiver what is left of each light; that may be black.
  void flush();

 private:
  static constexpr size_t kMostRays = 2048;

  bool may_get_through(const Light& light) const;
  /// Follows the rays from surface to surface, for as long as those let anything through.
  void follow(std::vector<Ray> rays, std::vector<uint32_t> numbers);

  Tracer tracer_;
  Receiver receiver_;
  bool coherent_;
  bool has_holes_ = false, has_glass_ = false, has_lamps_ = false;
  std::vector<Ray> rays_;
  std::vector<Light> lights_;
};

inline Ray ray_to(Vec3f target, const Ray& leaving) {
  return {leaving.origin, 1, target - leaving.origin};
}

}  // namespace raywright
