// Following a wave of samples to their ends, a stage at a time over a pool of paths (Laine, Karras and Aila
// 2013, "Megakernels considered harmful").
#pragma once

#include "device/device_world.h"
#include "device/stage.h"

namespace raywright {

template <typename Work>
void run_either(Device& device, bool is_plain, const Work& work, uint32_t count) {
  device.run(is_plain ? DeviceStage(Plain<Work>{work}) : DeviceStage(work), count);
}

/// What a method's steps may do.
template <typename Method>
struct WavePlan {
  typename Method::Rules rules;
  SeeThrough see_through;
  /// For each place: how many paths may wait, and how many shadow rays a step may cast.
  uint32_t most_paths, most_shadows;
};

/// Its arrays stay on the device from wave to wave.
template <typename Method>
class Wavefront {
 public:
  using Result = typename Method::Result;

  /// It has fewer places where each needs much room.
  Wavefront(Device& device, const DeviceWorld& world, uint32_t most_places);

  /// Takes the memory that so many samples need.
  void reserve(uint32_t samples, const WavePlan<Method>& plan);

  /// Whether all of its stages will be plain ones.
  bool is_plain() const;

  /// The results lie on the device until the next call. They do not depend on the number of places.
  const Result* run(const Wave& wave, uint32_t samples, const WavePlan<Method>& plan);

 private:
  /// All but the first start each step at 0.
  enum Counter : uint8_t {
    kNextSample,
    kGoing,
    kGoingTaken,
    kShadows,
    kShadowsTaken,
    kPassing,
    kPassingTaken,
    kFirstHitQueue,
    kCounters = kFirstHitQueue + HitQueues::kCount
  };

  /// Of each place, of which no more than `going` are in use.
  void step(const Wave& wave, uint32_t samples, const WavePlan<Method>& plan, uint32_t going);
  void shade(const WavePlan<Method>& plan, uint32_t going);
  void trace_shadows(const SeeThrough& see_through, uint32_t most);
  uint32_t* counter(uint32_t which) const { return counters_.data() + which; }

  Device& device_;
  const DeviceWorld& world_;
  uint32_t most_places_;
  /// These two point into the arrays.
  Pool<Method> pool_{};
  HitQueues sorted_{};
  DeviceArray<Place> places_{device_};
  DeviceArray<uint32_t> counters_{device_}, path_words_{device_};
  DeviceArray<uint32_t> going_{device_}, sorted_items_{device_}, shadows_{device_}, passing_{device_};
  DeviceArray<Ray> rays_{device_}, shadow_rays_{device_}, onward_rays_{device_};
  DeviceArray<Hit> hits_{device_};
  DeviceArray<ShadowLight> lights_{device_};
  DeviceArray<Result> results_{device_};
};

extern template class Wavefront<PathTracing>;
extern template class Wavefront<ClassicTracing>;
extern template class Wavefront<SurfaceProbing>;

}  // namespace raywright
