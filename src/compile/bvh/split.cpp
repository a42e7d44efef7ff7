#include "compile/bvh/split.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr int kAxes = 4;
constexpr int kMaxBins = 64;
constexpr int kSizeAxis = 3;

/// Halves split by size overlap wholly, which the heuristic cannot see, so such a split must be this many
/// times cheaper than any other.
constexpr float kSizeSplitHandicap = 2;

/// A large group is worked on in parallel, in chunks of this many primitives.
constexpr size_t kChunk = 16384;

bool is_large(std::span<const BvhPrimitive> primitives) {
  return primitives.size() > 8 * kChunk;
}

/// The result of `work` for each chunk, in order.
template <typename Work>
auto map_chunks(std::span<BvhPrimitive> primitives, const Work& work) {
  std::vector<decltype(work(primitives))> results((primitives.size() + kChunk - 1) / kChunk);
  parallel_chunks(primitives.size(), kChunk, [&](size_t begin, size_t end) {
    results[begin / kChunk] = work(primitives.subspan(begin, end - begin));
  });
  return results;
}

void add_totals(PrimitiveGroup& sum, const PrimitiveGroup& part) {
  sum.box.extend(part.box);
  sum.keys.extend(part.keys);
  sum.weight += part.weight;
}

/// Lays bins of equal width over a group's keys.
struct Grid {
  int bin_count;
  Float4 origin;
  Float4 scale;

  explicit Grid(const PrimitiveGroup& group)
      : bin_count(static_cast<int>(std::min<size_t>(kMaxBins, 6 + group.primitives.size() / 16))),
        origin(group.keys.lower),
        scale(static_cast<float>(bin_count) / (group.keys.upper - group.keys.lower)) {}

  /// On an axis where all keys are equal this is NaN, which counts as the last bin.
  Float4 position(const BvhPrimitive& primitive) const { return (primitive.key() - origin) * scale; }
  Int4 bins(const BvhPrimitive& primitive) const {
    return __builtin_convertvector(min(position(primitive), Float4{} + static_cast<float>(bin_count - 1)),
                                   Int4);
  }
};

/// The contents of one bin, or of several, on each axis.
struct Bin {
  std::array<Box4, kAxes> boxes;
  std::array<uint32_t, kAxes> weights;

  static Bin empty() { return {{Box4::empty(), Box4::empty(), Box4::empty(), Box4::empty()}, {}}; }

  void add(const Bin& other) {
    for (int axis = 0; axis < kAxes; ++axis) {
      boxes[axis].extend(other.boxes[axis]);
      weights[axis] += other.weights[axis];
    }
  }

  /// As leaf_cost; NaN where there is nothing, so that such a split is never the best.
  Float4 cost() const {
    const auto sizes_along = [&](int axis) {
      const auto size = [&](int box) { return (boxes[box].upper - boxes[box].lower)[axis]; };
      return Float4{size(0), size(1), size(2), size(3)};
    };
    const Float4 x = sizes_along(0);
    const Float4 y = sizes_along(1);
    const Float4 z = sizes_along(2);
    return (x * (y + z) + y * z) * to_float4(weight_in_leaves(std::bit_cast<Int4>(weights)));
  }
};

using Bins = std::array<Bin, kMaxBins>;

Bins fill_bins(std::span<BvhPrimitive> primitives, const Grid& grid) {
  Bins bins;
  std::fill_n(bins.begin(), grid.bin_count, Bin::empty());
  if (is_large(primitives)) {
    for (const Bins& part : map_chunks(primitives, [&](auto chunk) { return fill_bins(chunk, grid); })) {
      for (int i = 0; i < grid.bin_count; ++i) bins[i].add(part[i]);
    }
    return bins;
  }
  for (const BvhPrimitive primitive : primitives) {
    const Int4 indices = grid.bins(primitive);
    for (int axis = 0; axis < kAxes; ++axis) {
      Bin& bin = bins[indices[axis]];
      bin.boxes[axis].extend(primitive.box);
      bin.weights[axis] += primitive.weight();
    }
  }
  return bins;
}

/// The bins below `bin` go to the first half.
struct Boundary {
  int axis;
  int bin;
};

std::optional<Boundary> cheapest_boundary(const Bins& bins, int bin_count) {
  std::array<Float4, kMaxBins> cost_above;
  Bin above = Bin::empty();
  for (int i = bin_count - 1; i > 0; --i) {
    above.add(bins[i]);
    cost_above[i] = above.cost();
  }
  Float4 best_cost = Float4{} + kInfinity;
  Int4 best_bin{};
  Bin below = Bin::empty();
  for (int i = 1; i < bin_count; ++i) {
    below.add(bins[i - 1]);
    const Float4 cost = below.cost() + cost_above[i];
    best_bin = cost < best_cost ? Int4{} + i : best_bin;
    best_cost = min(cost, best_cost);
  }
  best_cost[kSizeAxis] *= kSizeSplitHandicap;
  int axis = 0;
  for (int other = 1; other < kAxes; ++other) axis = best_cost[other] < best_cost[axis] ? other : axis;
  if (best_bin[axis] == 0) return std::nullopt;
  return Boundary{axis, best_bin[axis]};
}

using Halves = std::array<PrimitiveGroup, 2>;

/// Makes two halves of chunks that are each partitioned already, by swapping what lies on the wrong side.
Halves join_chunks(std::span<BvhPrimitive> primitives, const std::vector<Halves>& chunks) {
  Halves halves;
  size_t middle = 0;
  for (const Halves& chunk : chunks) {
    middle += chunk[0].primitives.size();
    for (int side = 0; side < 2; ++side) add_totals(halves[side], chunk[side]);
  }
  halves[0].primitives = primitives.first(middle);
  halves[1].primitives = primitives.subspan(middle);

  std::array<std::vector<std::span<BvhPrimitive>>, 2> strays;
  for (const Halves& chunk : chunks) {
    for (int side = 0; side < 2; ++side) {
      const std::span<BvhPrimitive> run = chunk[side].primitives;
      const std::span<BvhPrimitive> wrong_half = halves[1 - side].primitives;
      const auto begin = std::max(run.begin(), wrong_half.begin());
      const auto end = std::min(run.end(), wrong_half.end());
      if (begin < end) strays[side].emplace_back(begin, end);
    }
  }
  std::vector<std::array<std::span<BvhPrimitive>, 2>> swaps;
  while (!strays[0].empty()) {
    const size_t count = std::min(strays[0].back().size(), strays[1].back().size());
    swaps.push_back({strays[0].back().first(count), strays[1].back().first(count)});
    for (auto& runs : strays) {
      runs.back() = runs.back().subspan(count);
      if (runs.back().empty()) runs.pop_back();
    }
  }
  parallel_for(swaps.size(), 1, [&](size_t i) { std::ranges::swap_ranges(swaps[i][0], swaps[i][1]); });
  return halves;
}

Halves partition(std::span<BvhPrimitive> primitives, const Grid grid, Boundary boundary) {
  if (is_large(primitives)) {
    return join_chunks(primitives,
                       map_chunks(primitives, [&](auto chunk) { return partition(chunk, grid, boundary); }));
  }
  // Swapping every primitive costs less than a branch that cannot be predicted.
  size_t middle = 0;
  for (BvhPrimitive& primitive : primitives) {
    const bool is_below = grid.position(primitive)[boundary.axis] < static_cast<float>(boundary.bin);
    std::swap(primitive, primitives[middle]);
    middle += static_cast<size_t>(is_below);
  }
  return halves_of(primitives, middle);
}

}  // namespace

PrimitiveGroup group_of(std::span<BvhPrimitive> primitives) {
  PrimitiveGroup group{primitives};
  if (is_large(primitives)) {
    for (const PrimitiveGroup& part : map_chunks(primitives, group_of)) add_totals(group, part);
    return group;
  }
  for (const BvhPrimitive& primitive : primitives) {
    add_totals(group, {{}, primitive.box, {primitive.key(), primitive.key()}, primitive.weight()});
  }
  return group;
}

Halves halves_of(std::span<BvhPrimitive> primitives, size_t middle) {
  return {group_of(primitives.first(middle)), group_of(primitives.subspan(middle))};
}

Halves split_by_area(const PrimitiveGroup& group) {
  const Grid grid(group);
  const std::optional<Boundary> boundary =
      cheapest_boundary(fill_bins(group.primitives, grid), grid.bin_count);
  return boundary ? partition(group.primitives, grid, *boundary) : split_at_median(group);
}

Halves split_at_median(const PrimitiveGroup& group) {
  const int axis = max_axis(group.keys.bounds().size());
  const size_t middle = group.primitives.size() / 2;
  std::ranges::nth_element(group.primitives, group.primitives.begin() + static_cast<ptrdiff_t>(middle), {},
                           [axis](const BvhPrimitive& primitive) { return primitive.key()[axis]; });
  return halves_of(group.primitives, middle);
}

}  // namespace raywright
