// A k-d tree, for finding the points that lie in a box (Bentley 1975).
#pragma once

#include <span>
#include <vector>

#include "math/bounds.h"

namespace raywright {

class PointTree {
 public:
  struct Point {
    Vec3d position;
    uint32_t id;
  };

  explicit PointTree(std::vector<Point> points) : points_(std::move(points)), axes_(points_.size()) {
    build(0, points_.size());
  }

  /// Whether `test(point)` holds for a point in or on `box`. Parts of the box for which `may_pass(part)` is
  /// false are skipped.
  template <typename MayPass, typename Test>
  bool any_in(const Bounds3d& box, const MayPass& may_pass, const Test& test) const {
    return search(0, points_.size(), box, may_pass, test);
  }

  template <typename Visit>
  void for_each_in(const Bounds3d& box, const Visit& visit) const {
    const auto everywhere = [](const Bounds3d&) { return true; };
    any_in(box, everywhere, [&](const Point& point) {
      visit(point);
      return false;
    });
  }

 private:
  void build(size_t begin, size_t end) {
    if (end - begin < 2) return;
    const std::span<Point> run = std::span(points_).subspan(begin, end - begin);
    Bounds3d box;
    for (const Point& point : run) box.extend(point.position);
    const int axis = max_axis(box.size());
    std::nth_element(run.begin(), run.begin() + std::ssize(run) / 2, run.end(),
                     [axis](const Point& a, const Point& b) { return a.position[axis] < b.position[axis]; });
    const size_t middle = begin + run.size() / 2;
    axes_[middle] = static_cast<uint8_t>(axis);
    build(begin, middle);
    build(middle + 1, end);
  }

  template <typename MayPass, typename Test>
  bool search(size_t begin, size_t end, const Bounds3d& box, const MayPass& may_pass,
              const Test& test) const {
    if (begin == end || box.empty() || !may_pass(box)) return false;
    const size_t middle = begin + (end - begin) / 2;
    const Vec3d p = points_[middle].position;
    if (max(box.lower, min(p, box.upper)) == p && test(points_[middle])) return true;
    const int axis = axes_[middle];
    Bounds3d below = box;
    Bounds3d above = box;
    below.upper[axis] = std::min(box.upper[axis], p[axis]);
    above.lower[axis] = std::max(box.lower[axis], p[axis]);
    return search(begin, middle, below, may_pass, test) || search(middle + 1, end, above, may_pass, test);
  }

  /// The middle point of each run splits it, along that point's axis.
  std::vector<Point> points_;
  std::vector<uint8_t> axes_;
};

}  // namespace raywright
