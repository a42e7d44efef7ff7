// Casting rays on a device.
#pragma once

#include <numeric>

#include "device/wavefront.h"

namespace raywright {

/// Some rays, waiting on a device. The world must outlive this.
class DeviceRays {
 public:
  DeviceRays(Device& device, const DeviceWorld& world, std::span<const Ray> rays)
      : device_(device),
        world_(world),
        count_(static_cast<uint32_t>(rays.size())),
        rays_(device),
        numbers_(device),
        hits_(device) {
    std::vector<uint32_t> numbers(count_);
    std::iota(numbers.begin(), numbers.end(), 0);
    rays_.assign(rays);
    numbers_.assign(numbers);
  }

  /// Traces them all, and fetches the first `wanted` hits.
  std::vector<Hit> nearest(size_t wanted = SIZE_MAX) {
    trace_on(device_, world_.geometry(), rays_.data(), numbers_.data(), count_, hits_.resize(count_));
    std::vector<Hit> hits(std::min<size_t>(wanted, count_));
    hits_.fetch(hits);
    return hits;
  }

  std::vector<uint8_t> occluded() {
    std::vector<ShadowLight> lights(count_, {Color::all(1), 0});
    DeviceArray<ShadowLight> device_lights(device_);
    DeviceArray<uint8_t> flags(device_);
    const Queue<ShadowLight> queue{device_lights.assign(lights), rays_.data(), flags.resize(count_),
                                   numbers_.data()};
    device_.run({ShadowStage<true>{world_.geometry(), SeeThrough(World{}), queue, nullptr}}, count_);
    device_lights.fetch(lights);
    std::vector<uint8_t> blocked(count_);
    std::ranges::transform(lights, blocked.begin(),
                           [](const ShadowLight& light) { return light.color == Color{}; });
    return blocked;
  }

 private:
  Device& device_;
  const DeviceWorld& world_;
  uint32_t count_;
  DeviceArray<Ray> rays_;
  DeviceArray<uint32_t> numbers_;
  DeviceArray<Hit> hits_;
};

}  // namespace raywright
