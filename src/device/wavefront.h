// Following a wave of paths to their ends, a stage at a time over all of them (Laine, Karras and Aila 2013,
// "Megakernels considered harmful").
#pragma once

#include "device/device_world.h"
#include "device/stage.h"

namespace raywright {

template <typename T>
class DeviceQueue {
 public:
  explicit DeviceQueue(Device& device) : items_(device), rays_(device), flags_(device), numbers_(device) {}

  /// What was in it is lost.
  Queue<T> with_room(size_t places) {
    if (places > std::numeric_limits<int>::max())
      throw Error("the rays fork too often for a GPU; use fewer --bounces");
    return {items_.resize(places), rays_.resize(places), flags_.resize(places), numbers_.resize(places)};
  }

 private:
  DeviceArray<T> items_;
  DeviceArray<Ray> rays_;
  DeviceArray<uint8_t> flags_;
  DeviceArray<uint32_t> numbers_;
};

/// Finds the nearest hit of each ray that is listed. All three arrays are the device's.
void trace_on(Device& device, const CompressedGeometry& geometry, const Ray* rays, const uint32_t* numbers,
              uint32_t count, Hit* hits);

/// What a method's steps may do.
template <typename Thread>
struct WavePlan {
  typename Thread::Rules rules;
  SeeThrough see_through;
  int most_steps;
  /// For each step.
  uint32_t most_shadows;
};

/// Its queues stay on the device from wave to wave.
template <typename Thread>
class Wavefront {
 public:
  /// With many lights, paths are shaded a run at a time, so that there are no more shadow rays than
  /// `shadow_room`.
  Wavefront(Device& device, const DeviceWorld& world, uint32_t shadow_room);

  /// Returns the samples, which lie on the device until the next call.
  const Sample* run(const Wave& wave, uint32_t count, const WavePlan<Thread>& plan);

 private:
  using Path = typename Thread::Path;

  void trace_shadows(const Queue<ShadowLight>& shadows, uint32_t places, const SeeThrough& see_through);
  /// As any ray but the camera's sees it.
  CompressedGeometry two_sided() const;

  Device& device_;
  const DeviceWorld& world_;
  uint32_t shadow_room_;
  std::array<DeviceQueue<Path>, 2> paths_;
  DeviceQueue<ShadowLight> shadows_;
  DeviceArray<Ray> onward_rays_;
  DeviceArray<Hit> hits_, shadow_hits_;
  DeviceArray<StepResult> results_;
  DeviceArray<Sample> samples_;
};

extern template class Wavefront<PathThread>;
extern template class Wavefront<ClassicThread>;

}  // namespace raywright
