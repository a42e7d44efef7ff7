// Embree 4, as a rival and as an oracle.
#pragma once

#include <embree4/rtcore.h>

#include <memory>
#include <span>

#include "kernel/bvh/cpu/traversal.h"
#include "scenes.h"

namespace raywright::bench {

enum class Query : uint8_t { kNearest, kOccluded };

/// One of the ways in which Embree can be asked.
struct EmbreeMode {
  bool robust;
  /// Rays in a call: 1, 8 or 16.
  int width;
  bool coherent;

  static std::vector<EmbreeMode> all();
  std::string name() const;
};

/// A scene's geometry in Embree's buffers, which every build shares.
class EmbreeScene {
 public:
  static std::string version();

  /// Against the AVX2 traversal, Embree is held to AVX2 too.
  EmbreeScene(const TriangleScene& scene, const Traversal& opponent);
  /// The scene is moved so that `origin` is at (0, 0, 0).
  EmbreeScene(const ShapeScene& scene, Vec3d origin, const Traversal& opponent);

  /// Builds the default or the robust BVH anew, at the high quality and on all threads. Returns the
  /// seconds taken.
  double build(bool robust);

  /// Traces on the calling thread, in a BVH that has been built, and returns the seconds taken. Putting the
  /// rays into Embree's form is not counted. A distance is infinite for a miss, and 0 for a blocked ray.
  double trace(EmbreeMode mode, Query query, std::span<const Ray> rays, std::span<float> distances) const;

 private:
  template <typename Handle>
  using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

  explicit EmbreeScene(const Traversal& opponent);

  Owned<RTCGeometry> new_geometry(RTCGeometryType type, RTCFeatureFlags feature);
  Owned<RTCGeometry> new_mesh(const TriangleScene& scene);

  Owned<RTCDevice> device_;
  unsigned features_ = 0;
  Owned<RTCGeometry> geometry_{nullptr, rtcReleaseGeometry};
  /// If there are any, the scene is these instances of the geometry.
  std::vector<std::array<Vec3f, 4>> instances_;
  Owned<RTCScene> default_bvh_{nullptr, rtcReleaseScene};
  Owned<RTCScene> robust_bvh_{nullptr, rtcReleaseScene};
};

}  // namespace raywright::bench
