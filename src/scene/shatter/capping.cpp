#include "scene/shatter/capping.h"

#include <map>
#include <numeric>
#include <tuple>

namespace raywright {
namespace {

class Bridger {
 public:
  Bridger(std::span<const Vec3d> positions, Vec3d normal)
      : positions_(positions), frame_(Frame<double>::around(normal)) {}

  double rightness(uint32_t vertex) const { return flat(vertex).x; }

  double twice_area(const Loop& loop) const {
    double sum = 0;
    for (size_t i = 2; i < loop.size(); ++i) sum += bend(loop[0], loop[i - 1], loop[i]);
    return sum;
  }

  bool surrounds(const Loop& loop, uint32_t vertex) const {
    const double y = flat(vertex).y;
    bool inside = false;
    for (size_t i = 0; i < loop.size(); ++i) {
      const uint32_t from = loop[i], to = loop[(i + 1) % loop.size()];
      const bool rises = flat(to).y > y;
      if ((flat(from).y > y) != rises && (bend(from, to, vertex) > 0) == rises) inside = !inside;
    }
    return inside;
  }

  /// The hole starts at its rightmost vertex, and no hole that is still to be joined reaches farther right.
  void join(Loop& outline, const Loop& hole) const {
    const uint32_t start = hole.front();
    std::vector<size_t> nearest(outline.size());
    std::iota(nearest.begin(), nearest.end(), 0);
    std::ranges::sort(nearest, {}, [&](size_t i) {
      const Vec2d offset = flat(outline[i]) - flat(start);
      return std::tuple(offset.x < 0, square(offset.x) + square(offset.y), i);
    });
    const auto seen = std::ranges::find_if(nearest, [&](size_t i) { return sees(outline, i, start); });
    const size_t pier = seen != nearest.end() ? *seen : nearest.front();
    Loop detour = hole;
    detour.insert(detour.end(), {start, outline[pier]});
    outline.insert(outline.begin() + static_cast<ptrdiff_t>(pier) + 1, detour.begin(), detour.end());
  }

 private:
  Vec2d flat(uint32_t vertex) const {
    return {dot(positions_[vertex], frame_.x), dot(positions_[vertex], frame_.y)};
  }

  /// Positive for a left turn.
  double bend(uint32_t a, uint32_t b, uint32_t c) const {
    return dot(cross(positions_[b] - positions_[a], positions_[c] - positions_[a]), frame_.z);
  }

  /// Whether a bridge from the outline's corner `i` would lie within it.
  bool sees(const Loop& outline, size_t i, uint32_t vertex) const {
    const size_t count = outline.size();
    const uint32_t before = outline[(i + count - 1) % count], corner = outline[i],
                   after = outline[(i + 1) % count];
    const bool left_of_first = bend(before, corner, vertex) > 0,
               left_of_second = bend(corner, after, vertex) > 0;
    if (!(bend(before, corner, after) > 0 ? left_of_first && left_of_second
                                          : left_of_first || left_of_second))
      return false;
    for (size_t k = 0; k < count; ++k) {
      const uint32_t from = outline[k], to = outline[(k + 1) % count];
      if (bend(from, to, corner) * bend(from, to, vertex) < 0 && from != corner && to != corner &&
          bend(corner, vertex, from) * bend(corner, vertex, to) <= 0)
        return false;
    }
    return true;
  }

  std::span<const Vec3d> positions_;
  Frame<double> frame_;
};

}  // namespace

std::vector<Loop> bridge_holes(std::vector<Loop> loops, std::span<const Vec3d> positions, Vec3d normal) {
  if (loops.size() < 2) return loops;
  const Bridger bridger(positions, normal);
  const auto rightness = [&](uint32_t vertex) { return bridger.rightness(vertex); };
  std::vector<std::pair<double, Loop>> by_area;
  std::vector<Loop> holes;
  for (Loop& loop : loops) {
    if (const double area = bridger.twice_area(loop); area >= 0) {
      by_area.emplace_back(area, std::move(loop));
    } else {
      std::ranges::rotate(loop, std::ranges::max_element(loop, {}, rightness));
      holes.push_back(std::move(loop));
    }
  }
  std::ranges::sort(by_area);
  std::ranges::stable_sort(holes, std::greater(), [&](const Loop& hole) { return rightness(hole.front()); });

  std::vector<Loop> polygons;
  for (Loop& hole : holes) {
    const auto around = std::ranges::find_if(
        by_area, [&](const auto& outline) { return bridger.surrounds(outline.second, hole.front()); });
    if (around != by_area.end()) {
      bridger.join(around->second, hole);
    } else {
      polygons.push_back(std::move(hole));
    }
  }
  for (auto& outline : by_area) polygons.push_back(std::move(outline.second));
  return polygons;
}

void flip_slivers(std::span<Triangle> triangles, std::span<const Vec3d> positions, Vec3d normal) {
  // Without a margin, rounding could flip the edge between four points on a circle for ever.
  constexpr double kHalfTurn = std::numbers::pi * (1 + 0x1p-20);
  using Edge = std::pair<uint32_t, uint32_t>;
  std::map<Edge, size_t> owners;
  std::vector<Edge> doubtful;
  const auto enter = [&](size_t number) {
    for (int i = 0; i < 3; ++i)
      owners[doubtful.emplace_back(triangles[number][i], triangles[number][(i + 1) % 3])] = number;
  };
  const auto angle = [&](uint32_t at, uint32_t from, uint32_t to) {
    const Vec3d a = positions[from] - positions[at], b = positions[to] - positions[at];
    return std::atan2(dot(cross(a, b), normal), dot(a, b));
  };
  for (size_t i = 0; i < triangles.size(); ++i) enter(i);
  for (size_t flips_left = square(triangles.size()); !doubtful.empty() && flips_left > 0;) {
    const Edge edge = doubtful.back();
    const auto [a, b] = edge;
    doubtful.pop_back();
    const auto one = owners.find(edge), other = owners.find({b, a});
    if (one == owners.end() || other == owners.end()) continue;
    const size_t left = one->second, right = other->second;
    const auto third = [&](const Triangle& corners) {
      return corners[0] ^ corners[1] ^ corners[2] ^ edge.first ^ edge.second;
    };
    const uint32_t c = third(triangles[left]), d = third(triangles[right]);
    if (c == d || owners.contains({c, d}) || owners.contains({d, c}) ||
        std::abs(angle(c, a, b)) + std::abs(angle(d, b, a)) <= kHalfTurn)
      continue;
    owners.erase(one);
    owners.erase(other);
    triangles[left] = {c, a, d};
    triangles[right] = {d, b, c};
    enter(left);
    enter(right);
    --flips_left;
  }
}

}  // namespace raywright
