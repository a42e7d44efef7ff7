// Random walks of light, a step at a time over a whole batch, from the eye or from the lights.
#pragma once

#include <vector>

#include "kernel/integrator/walk.h"
#include "render/integrator.h"

namespace raywright {

/// For the methods that hear of one vertex at a time. The visitor has at_surface(path, ray, vertex), which
/// may call scatter(); in_medium(path, place, phase); passing(path, vertex); and escaped(path, ray).
template <typename Visitor, typename Path>
class Walk : public RandomWalk<Walk<Visitor, Path>, Path> {
 public:
  Walk(TraceContext& tracing, Visitor& visitor, bool exact, bool from_camera)
      : RandomWalk<Walk, Path>(tracing.world, exact, from_camera), tracer_(tracing), visitor_(visitor) {}

  /// The direction must have unit length.
  void add(const Path& path, const Ray& ray, bool /*lanes*/ = true) {
    next_rays_.push_back(ray);
    next_paths_.push_back(path);
  }

  /// Until every path has ended.
  void run() {
    const size_t started = next_paths_.size();
    for (bool coherent = this->is_from_camera(); !next_paths_.empty(); coherent = false) {
      this->set_roulette_threshold(roulette_threshold(next_paths_.size(), started));
      paths_.swap(next_paths_);
      rays_.swap(next_rays_);
      next_paths_.clear();
      next_rays_.clear();
      const std::span<const Hit> hits = coherent ? tracer_.nearest_coherent(rays_) : tracer_.nearest(rays_);
      for (size_t i = 0; i < paths_.size(); ++i) {
        if (hits[i].found()) {
          this->arrive(paths_[i], rays_[i], tracer_.surface(rays_[i], hits[i]), hits[i].t);
        } else if (this->leave(paths_[i], rays_[i])) {
          visitor_.escaped(paths_[i], rays_[i]);
        }
      }
    }
  }

 private:
  friend RandomWalk<Walk, Path>;

  void at_surface(Path& path, const Ray& ray, const Vertex& vertex, bool /*lanes*/) {
    visitor_.at_surface(path, ray, vertex);
  }
  void in_medium(Path& path, const Ray& ray, const Phase& phase, bool /*lanes*/) {
    visitor_.in_medium(path, ray.origin, phase);
  }
  static void glowing(const Path& /*path*/, Color /*light*/, bool /*lanes*/) {}
  void passing(Path& path, const Vertex& vertex, bool /*lanes*/) { visitor_.passing(path, vertex); }

  Tracer tracer_;
  Visitor& visitor_;
  std::vector<Path> paths_, next_paths_;
  std::vector<Ray> rays_, next_rays_;
};

}  // namespace raywright
