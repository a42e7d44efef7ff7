#include "compile/motion.h"

#include "kernel/bvh/bvh.h"

namespace raywright {

std::vector<Transform> motion_keys(const Trajectory& trajectory, const Transform& to_world,
                                   std::span<const Transform> outer, const Bounds3d& box) {
  constexpr size_t kMostSteps = 1024;
  // As a share of the box's size, and of the way gone.
  constexpr double kTolerance = 2e-4;
  const Transform back = (to_world * trajectory.keys.front()).inverse();
  const auto exact = [&](double time) {
    const Transform own = to_world * trajectory.at(time) * back;
    return outer.empty() ? own : Motion{outer}.at(time) * own;
  };
  for (size_t steps = std::max(trajectory.keys.size(), outer.size()) - 1;; steps *= 2) {
    std::vector<Transform> keys{Transform{}};
    const double step = 1 / static_cast<double>(steps);
    bool is_close = true;
    for (size_t i = 1; i <= steps; ++i) {
      const double time = static_cast<double>(i) * step;
      keys.push_back(exact(time));
      const Transform mixed = mix_matrices(keys[i - 1], keys[i], 0.5), middle = exact(time - step / 2);
      for (int corner = 0; corner < 8 && is_close && !box.empty(); ++corner) {
        const Vec3d point = box.corner(corner);
        const double way = length(keys[i].point(point) - keys[i - 1].point(point));
        is_close =
            length(mixed.point(point) - middle.point(point)) <= kTolerance * (length(box.size()) + way);
      }
    }
    if (is_close || 2 * steps > kMostSteps) return keys;
  }
}

Bounds3d swept_bounds(const Bounds3d& box, std::span<const Transform> keys) {
  Bounds3d all = box;
  for (const Transform& key : keys) all.extend(key.bounds(box));
  return all;
}

}  // namespace raywright
