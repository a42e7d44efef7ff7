// Where rays first meet a scene.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "raywright/scene.h"

namespace rw {

struct Ray {
  Vector origin;
  /// Of any length but zero.
  Vector direction;
};

struct Hit {
  /// In lengths of the ray's direction, and above 0.
  double t = 0;
  /// The ray's origin plus t times its direction.
  Vector point;
  /// The geometric normal, of unit length, out of a solid.
  Vector normal;

  bool operator==(const Hit&) const = default;
};

/// Sees a scene's own shapes, with no studio, in single precision about the scene's middle. Making one builds
/// a tree, so keep it. Copies share that, and any number of threads may cast at once.
class RAYWRIGHT_API RayCaster {
 public:
  /// The scene need not outlive this.
  explicit RayCaster(const Scene& scene);
  RayCaster(const RayCaster&) = default;
  RayCaster& operator=(const RayCaster&) = default;
  ~RayCaster() = default;

  /// The nearest hit, or nothing. Throws Error if the ray is not finite or has no direction.
  std::optional<Hit> cast(const Ray& ray) const;
  /// The same for each ray, in order. It is much faster for each, and uses all cores.
  std::vector<std::optional<Hit>> cast_all(std::span<const Ray> rays) const;

 private:
  struct Data;

  std::shared_ptr<Data> data_;
};

}  // namespace rw
