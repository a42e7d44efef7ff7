#include "compile/bvh/spatial_split.h"

#include "base/parallel.h"

namespace raywright {
namespace {

struct SplitPlane {
  int axis;
  float place;

  bool cuts(const BvhPrimitive& primitive) const {
    return primitive.box.lower[axis] < place && primitive.box.upper[axis] > place && primitive.is_triangle();
  }
  size_t side_of(const BvhPrimitive& primitive) const { return primitive.key()[axis] > 2 * place ? 1 : 0; }
};

/// Around the parts of a triangle that lie in its box, on each side of the plane.
std::array<Box4, 2> clipped(const std::array<Float4, 3>& corners, const Box4& box, SplitPlane plane) {
  std::array<Box4, 2> parts{Box4::empty(), Box4::empty()};
  Box4 whole = Box4::empty();
  for (size_t i = 0; i < 3; ++i) {
    const Float4 from = corners[i], to = corners[(i + 1) % 3];
    whole.extend({from, from});
    const bool is_above = from[plane.axis] > plane.place;
    parts[is_above ? 1 : 0].extend({from, from});
    if (is_above == (to[plane.axis] > plane.place)) continue;
    const Float4 crossing =
        from + (to - from) * ((plane.place - from[plane.axis]) / (to[plane.axis] - from[plane.axis]));
    for (Box4& part : parts) part.extend({crossing, crossing});
  }
  // The triangle test errs by the whole triangle's size, and not by the piece's. See `padded`.
  const Bounds3f tested = padded(whole.bounds());
  const Box4 limit{to_float4(tested.lower), to_float4(tested.upper)};
  const Float4 room =
      (limit.upper - whole.upper) * 2.0F + max(whole.upper, -whole.lower) * rounding_error<float>(4);
  for (Box4& part : parts) {
    part = {max(max(part.lower, box.lower) - room, limit.lower),
            min(min(part.upper, box.upper) + room, limit.upper)};
  }
  return parts;
}

/// Calls `take(side, primitive)` with each one, or with its pieces.
template <typename Take>
void distribute(const BvhInput& input, std::span<const BvhPrimitive> primitives, SplitPlane plane,
                const Take& take) {
  for (const BvhPrimitive& primitive : primitives) {
    if (!plane.cuts(primitive)) {
      take(plane.side_of(primitive), primitive);
      continue;
    }
    const std::array<Box4, 2> parts = clipped(input.corners(primitive.number()), primitive.box, plane);
    for (size_t side = 0; side < 2; ++side) {
      if (!parts[side].bounds().empty()) take(side, BvhPrimitive::around(parts[side], primitive.number()));
    }
  }
}

struct SplitTrial {
  SplitPlane plane;
  std::array<Box4, 2> boxes{Box4::empty(), Box4::empty()};
  std::array<uint32_t, 2> weights{};

  float cost() const { return leaf_cost(boxes[0], weights[0]) + leaf_cost(boxes[1], weights[1]); }
};

SplitTrial try_plane(const BvhInput& input, std::span<const BvhPrimitive> primitives, SplitPlane plane) {
  constexpr size_t kChunk = 8192;
  SplitTrial trial{plane};
  if (primitives.size() <= kChunk) {
    distribute(input, primitives, plane, [&](size_t side, const BvhPrimitive& piece) {
      trial.boxes[side].extend(piece.box);
      trial.weights[side] += piece.weight();
    });
    return trial;
  }
  std::vector<SplitTrial> parts((primitives.size() + kChunk - 1) / kChunk, trial);
  parallel_chunks(primitives.size(), kChunk, [&](size_t begin, size_t end) {
    parts[begin / kChunk] = try_plane(input, primitives.subspan(begin, end - begin), plane);
  });
  for (const SplitTrial& part : parts) {
    for (size_t side = 0; side < 2; ++side) {
      trial.boxes[side].extend(part.boxes[side]);
      trial.weights[side] += part.weights[side];
    }
  }
  return trial;
}

}  // namespace

std::optional<SpatialHalves> split_in_space(const BvhInput& input, const PrimitiveGroup& group,
                                            const std::array<PrimitiveGroup, 2>& by_area,
                                            SplitBudget budget) {
  const Box4 overlap{max(by_area[0].box.lower, by_area[1].box.lower),
                     min(by_area[0].box.upper, by_area[1].box.upper)};
  if (budget.spare == 0 || overlap.bounds().empty()) return std::nullopt;
  const Vec3f size = group.box.bounds().size(), shared = overlap.bounds().size();
  const int longest = max_axis(size);
  int thinnest = longest;
  for (int axis = 0; axis < 3; ++axis) {
    if (shared[axis] * size[thinnest] < shared[thinnest] * size[axis]) thinnest = axis;
  }
  // A ray that crosses the overlap's face enters both halves of any split, so only its rim can be saved.
  const float rim = shared[thinnest] * (shared[(thinnest + 1) % 3] + shared[(thinnest + 2) % 3]);
  // Trying takes about as long for each primitive as this many rays lose by entering both halves.
  constexpr double kRaysPerPrimitive = 4;
  if (!(rim * budget.rays_per_area > kRaysPerPrimitive * static_cast<double>(group.primitives.size())))
    return std::nullopt;

  // Through the middle of the group, and through the overlap where that is thinnest for the group's size.
  SplitTrial best = try_plane(input, group.primitives, {longest, group.box.bounds().center()[longest]});
  if (2 * shared[thinnest] < size[thinnest]) {
    const SplitTrial other =
        try_plane(input, group.primitives, {thinnest, overlap.bounds().center()[thinnest]});
    if (other.cost() < best.cost()) best = other;
  }
  const float cost_by_area =
      leaf_cost(by_area[0].box, by_area[0].weight) + leaf_cost(by_area[1].box, by_area[1].weight);
  if (!(best.cost() < cost_by_area) || std::ranges::min(best.weights) == 0 ||
      best.weights[0] + best.weights[1] > group.weight + budget.spare)
    return std::nullopt;

  SpatialHalves halves;
  for (size_t side = 0; side < 2; ++side)
    halves[side].reserve(std::min<size_t>(best.weights[side], group.primitives.size()));
  distribute(input, group.primitives, best.plane,
             [&](size_t side, const BvhPrimitive& piece) { halves[side].push_back(piece); });
  return halves;
}

}  // namespace raywright
