// Shadow rays, traced a batch at a time.
#pragma once

#include <functional>
#include <vector>

#include "kernel/transport/shadow.h"
#include "render/tracer.h"

namespace raywright {

class ShadowQueue {
 public:
  using Receiver = std::function<void(std::span<const ShadowLight> arrived)>;

  /// `coherent` says that neighbouring rays will make narrow bundles.
  ShadowQueue(Tracing& tracing, Receiver receiver, bool coherent = false);

  /// A ray that is not endless has t_max = 1. The receiver may be called at once.
  void add(const Ray& ray, const ShadowLight& light) {
    rays_.push_back(ray);
    lights_.push_back(light);
    if (rays_.size() == kMostRays) flush();
  }

  /// Hands the receiver what is left of each light; that may be black.
  void flush();

 private:
  static constexpr size_t kMostRays = 2048;

  /// Follows the rays from surface to surface, for as long as those let anything through.
  void follow(std::vector<Ray> rays, std::vector<uint32_t> numbers);

  Tracer tracer_;
  Receiver receiver_;
  bool coherent_;
  SeeThrough see_through_;
  std::vector<Ray> rays_;
  std::vector<ShadowLight> lights_;
};

}  // namespace raywright
