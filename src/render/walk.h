// Random walks of light, a step at a time over a whole batch, from the eye or from the lights.
#pragma once

#include <vector>

#include "kernel/transport/walk.h"
#include "render/method.h"

namespace raywright {

/// The visitor also hears escaped(path, ray). If it has step_together(paths, rays, hits, alone), that may
/// deal with some paths itself.
template <typename Visitor, typename Path>
class Walk : public WalkSteps<Walk<Visitor, Path>, Path> {
 public:
  Walk(Tracing& tracing, Visitor& visitor, bool exact)
      : WalkSteps<Walk, Path>(tracing.world, exact), tracer_(tracing), visitor_(visitor) {}

  Visitor& visitor() { return visitor_; }

  /// The direction must have unit length.
  Path& add(const Path& path, const Ray& ray) {
    next_rays_.push_back(ray);
    return next_paths_.emplace_back(path);
  }

  /// Until every path has ended. `coherent` says that the first rays come in narrow bundles.
  void run(bool coherent) {
    const size_t started = next_paths_.size();
    for (; !next_paths_.empty(); coherent = false) {
      this->spare_from(safe_throughput(next_paths_.size(), started));
      paths_.swap(next_paths_);
      rays_.swap(next_rays_);
      next_paths_.clear();
      next_rays_.clear();
      const std::span<const Hit> hits = coherent ? tracer_.nearest_coherent(rays_) : tracer_.nearest(rays_);
      const auto alone = [&](size_t i) {
        hits[i].found() ? this->arrive(paths_[i], rays_[i], tracer_.surface(rays_[i], hits[i]), hits[i].t)
                        : visitor_.escaped(paths_[i], rays_[i]);
      };
      if constexpr (requires { visitor_.step_together(paths_, rays_, hits, alone); }) {
        visitor_.step_together(paths_, rays_, hits, alone);
      } else {
        for (size_t i = 0; i < paths_.size(); ++i) alone(i);
      }
    }
  }

 private:
  Tracer tracer_;
  Visitor& visitor_;
  std::vector<Path> paths_, next_paths_;
  std::vector<Ray> rays_, next_rays_;
};

}  // namespace raywright
