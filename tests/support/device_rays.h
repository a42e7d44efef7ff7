// Casting rays on a device.
#pragma once

#include <numeric>

#include "device/wavefront.h"

namespace raywright {

/// Some rays, waiting on a device. The world must outlive this.
class DeviceRays {
 public:
  /// Those of the camera pass the backs of one-sided triangles.
  DeviceRays(Device& device, const DeviceWorld& world, std::span<const Ray> rays, bool from_camera = false)
      : device_(device),
        world_(world),
        count_(static_cast<uint32_t>(rays.size())),
        from_camera_(from_camera) {
    std::vector<uint32_t> items(count_);
    std::iota(items.begin(), items.end(), 0);
    rays_.assign(rays);
    items_.assign(items);
    std::iota(items.begin(), items.end(), PathRays::kFromCamera);
    camera_items_.assign(items);
  }

  /// Traces them all, and fetches the first `wanted` hits.
  std::vector<Hit> nearest(size_t wanted = SIZE_MAX) {
    trace(PathRays{rays_.data(), hits_.resize(count_)}, from_camera_ ? camera_items_ : items_);
    std::vector<Hit> hits(std::min<size_t>(wanted, count_));
    hits_.fetch(hits);
    return hits;
  }

  std::vector<uint8_t> occluded() {
    std::vector<ShadowLight> lights(count_, {Color::all(1), 0});
    DeviceArray<ShadowLight> device_lights(device_);
    trace(ShadowRays{rays_.data(), device_lights.assign(lights), SeeThrough(World{})}, items_);
    device_lights.fetch(lights);
    std::vector<uint8_t> blocked(count_);
    std::ranges::transform(lights, blocked.begin(),
                           [](const ShadowLight& light) { return light.color == Color{}; });
    return blocked;
  }

 private:
  template <typename Rays>
  void trace(const Rays& rays, const DeviceArray<uint32_t>& items) {
    uint32_t* const counts = counts_.assign(std::array{count_, 0U});
    run_either(device_, world_.plainness().traversal,
               TraceStage<Rays>{{}, world_.geometry(), {items.data(), counts}, counts + 1, rays}, count_);
  }

  Device& device_;
  const DeviceWorld& world_;
  uint32_t count_;
  bool from_camera_;
  DeviceArray<Ray> rays_{device_};
  DeviceArray<uint32_t> items_{device_}, camera_items_{device_}, counts_{device_};
  DeviceArray<Hit> hits_{device_};
};

}  // namespace raywright
