// Triangles are sorted by the axis that they face along, and each set is halved in space until what is left
// is all of one group. So only the borders between groups cost more than a few passes.
#include "scene/overlaps.h"

#include <algorithm>
#include <optional>

#include "base/parallel.h"

namespace raywright {
namespace {

using Corners = std::array<Vec3d, 3>;

struct BoxedTriangle {
  Bounds3f box;
  uint32_t number;
  /// Twice its group, plus 1 if it faces down its axis.
  uint32_t kind = kNone;
};

Vec3d area_normal(const Corners& points) {
  return cross(points[1] - points[0], points[2] - points[0]);
}

/// Whether `other` lies beyond one of the triangle's edges, or reaches over it by no more than the margin.
bool is_beside(const Corners& triangle, const Corners& other, Vec3d normal, double margin) {
  for (int i = 0; i < 3; ++i) {
    const Vec3d inwards = cross(normal, triangle[(i + 1) % 3] - triangle[i]);
    const double least = margin * length(inwards);
    if (std::ranges::all_of(other, [&](Vec3d point) { return dot(point - triangle[i], inwards) <= least; }))
      return true;
  }
  return false;
}

/// Nothing unless it lies on it.
std::optional<double> gap_between(const Corners& small, const Corners& large, double margin) {
  const Vec3d normal = normalize(area_normal(large));
  double gap = 0;
  for (const Vec3d point : small) gap = std::max(gap, std::abs(dot(point - large[0], normal)));
  if (gap > margin || is_beside(large, small, normal, margin) ||
      is_beside(small, large, normalize(area_normal(small)), margin))
    return std::nullopt;
  return gap;
}

class OverlapFinder {
 public:
  OverlapFinder(const std::function<GroupedTriangle(uint32_t)>& triangle_at, double radius)
      : triangle_at_(triangle_at), radius_(radius) {}

  std::vector<Overlap> find(uint32_t count) const {
    constexpr size_t kTrianglesPerTask = 1 << 14;
    // Uneven, so that no common slope lies on the border between two axes.
    constexpr Vec3d kWeights{1, 1.0137, 1.0291};
    std::vector<std::array<std::vector<BoxedTriangle>, 3>> parts(count / kTrianglesPerTask + 1);
    parallel_for(count, kTrianglesPerTask, [&](size_t i) {
      const auto [points, group] = triangle_at_(static_cast<uint32_t>(i));
      const Vec3d normal = area_normal(points), margin = Vec3d::all(margin_at(points));
      if (group == kNone || normal == Vec3d{} || !is_finite(normal)) return;
      const int axis = max_axis(abs(normal) * kWeights);
      const auto& [a, b, c] = points;
      parts[i / kTrianglesPerTask][axis].push_back(
          {{to_float(min(min(a, b), c) - margin), to_float(max(max(a, b), c) + margin)},
           static_cast<uint32_t>(i),
           2 * group + (normal[axis] < 0 ? 1 : 0)});
    });
    std::vector<Overlap> overlaps;
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<BoxedTriangle> set;
      for (auto& part : parts) {
        set.insert(set.end(), part[axis].begin(), part[axis].end());
        part[axis] = std::vector<BoxedTriangle>();
      }
      search(std::move(set), overlaps);
    }
    return overlaps;
  }

 private:
  static constexpr size_t kFew = 24, kMany = 4096;

  /// A file of five digits is off by more than rays are. But that much may be a real gap between small
  /// details.
  double margin_at(const Corners& points) const {
    const double least = resolution_at(points[0], radius_);
    return std::clamp(max_component(abs(points[1] - points[0]) + abs(points[2] - points[0])) / 1024, least,
                      16 * least);
  }

  void search(std::vector<BoxedTriangle> set, std::vector<Overlap>& overlaps) const {
    if (std::ranges::adjacent_find(set, std::not_equal_to(), &BoxedTriangle::kind) == set.end()) return;
    std::array<std::vector<BoxedTriangle>, 2> halves;
    if (set.size() <= kFew || !halve(set, halves)) return compare_all(set, overlaps);
    const bool is_large = set.size() > kMany;
    set = std::vector<BoxedTriangle>();
    if (!is_large) {
      for (std::vector<BoxedTriangle>& half : halves) search(std::move(half), overlaps);
      return;
    }
    std::vector<Overlap> second;
    parallel_for(2, 1, [&](size_t i) { search(std::move(halves[i]), i == 0 ? overlaps : second); });
    overlaps.insert(overlaps.end(), second.begin(), second.end());
  }

  /// What crosses the border goes in both. False if that would leave more pairs than there were.
  static bool halve(const std::vector<BoxedTriangle>& set,
                    std::array<std::vector<BoxedTriangle>, 2>& halves) {
    Bounds3f centres;
    for (const BoxedTriangle& triangle : set) centres.extend(triangle.box.center());
    const Vec3f middle = centres.center();
    std::array<std::array<size_t, 2>, 3> counts{};
    for (const BoxedTriangle& triangle : set) {
      for (int axis = 0; axis < 3; ++axis) {
        counts[axis][0] += triangle.box.lower[axis] <= middle[axis] ? 1 : 0;
        counts[axis][1] += triangle.box.upper[axis] >= middle[axis] ? 1 : 0;
      }
    }
    const auto pairs = [&](int axis) { return square(counts[axis][0]) + square(counts[axis][1]); };
    const int axis = std::ranges::min({0, 1, 2}, {}, pairs);
    if (pairs(axis) >= square(set.size())) return false;
    for (size_t i = 0; i < 2; ++i) halves[i].reserve(counts[axis][i]);
    for (const BoxedTriangle& triangle : set) {
      if (triangle.box.lower[axis] <= middle[axis]) halves[0].push_back(triangle);
      if (triangle.box.upper[axis] >= middle[axis]) halves[1].push_back(triangle);
    }
    return true;
  }

  /// Each with at most kMany others, which keeps the time linear for a heap of slivers.
  void compare_all(std::vector<BoxedTriangle>& set, std::vector<Overlap>& overlaps) const {
    std::ranges::sort(
        set, {}, [](const BoxedTriangle& triangle) { return std::pair(triangle.kind, triangle.number); });
    std::vector<std::optional<Corners>> points(set.size());
    const auto points_of = [&](size_t i) -> const Corners& {
      return points[i] ? *points[i] : points[i].emplace(triangle_at_(set[i].number).points);
    };
    for (size_t i = 0, others = 0; i < set.size(); ++i) {
      while (others < set.size() && set[others].kind == set[i].kind) ++others;
      for (size_t k = others; k < std::min(set.size(), others + kMany); ++k) {
        if (overlap(set[i].box, set[k].box).empty()) continue;
        const Corners &one = points_of(i), &other = points_of(k);
        const bool is_smaller = length(area_normal(one)) < length(area_normal(other));
        const Corners& small = is_smaller ? one : other;
        if (const std::optional<double> gap = gap_between(small, is_smaller ? other : one, margin_at(small)))
          overlaps.push_back(
              {set[i].number, set[k].number, (set[i].kind ^ set[k].kind) % 2 != 0, static_cast<float>(*gap)});
      }
    }
  }

  const std::function<GroupedTriangle(uint32_t)>& triangle_at_;
  double radius_;
};

}  // namespace

std::vector<Overlap> find_overlaps(uint32_t count,
                                   const std::function<GroupedTriangle(uint32_t)>& triangle_at,
                                   double radius) {
  return OverlapFinder(triangle_at, radius).find(count);
}

}  // namespace raywright
