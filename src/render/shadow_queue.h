// Shadow rays, traced a batch at a time.
#pragma once

#include <functional>
#include <vector>

#include "kernel/integrator/shadow.h"
#include "render/tracer.h"

namespace raywright {

class ShadowQueue {
 public:
  using Receiver = std::function<void(std::span<const ShadowLight> arrived)>;

  /// `coherent` says that neighbouring rays will make narrow bundles.
  ShadowQueue(TraceContext& tracing, Receiver receiver, bool coherent = false);

  /// A ray that is not endless has t_max = 1. The receiver may be called at once.
  template <typename F = float>
  void add(const RayOf<F>& ray, const ShadowLightOf<F>& light, MaskOf<F> lanes = true) {
    append_lanes(lanes, ray, &rays_[count_]);
    count_ += append_lanes(lanes, light, &lights_[count_]);
    if (count_ >= kMostRays) flush();
  }

  /// Hands the receiver what is left of each light; that may be black.
  [[gnu::noinline]] void flush();

 private:
  static constexpr size_t kMostRays = 2048;
  /// For the lanes of the widest register.
  static constexpr size_t kRoom = kMostRays + 16;

  /// Whether its material alone shows that nothing gets through.
  bool stops(const ShadowLight& light, const Hit& hit) const;
  /// Follows the rays from surface to surface, for as long as those let anything through.
  void follow(std::vector<Ray> rays, std::vector<uint32_t> numbers);

  Tracer tracer_;
  Receiver receiver_;
  bool coherent_;
  SeeThrough see_through_;
  std::vector<Ray> rays_ = std::vector<Ray>(kRoom);
  std::vector<ShadowLight> lights_ = std::vector<ShadowLight>(kRoom);
  size_t count_ = 0;
};

}  // namespace raywright
