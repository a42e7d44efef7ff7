#include "material/voxel_grid.h"

#include <fmt/core.h>

#include <vector>

#include "base/error.h"
#include "base/parallel.h"

namespace raywright {
namespace {

constexpr int kBrickSide = VoxelGrid::kBrickSide;

struct GridStore {
  VoxelGrid grid;
  std::vector<uint32_t> starts{};
  std::vector<float> majorants{}, values{};
};

Voxel voxel_numbered(size_t number, Voxel size) {
  return {static_cast<int>(number % size.x), static_cast<int>(number / size.x % size.y),
          static_cast<int>(number / size.x / size.y)};
}

template <typename Visit>
void for_each_voxel(Voxel first, Voxel last, const Visit& visit) {
  for (int z = first.z; z <= last.z; ++z) {
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) visit(Voxel{x, y, z});
    }
  }
}

/// Interpolation reaches one voxel into each neighbour.
std::vector<float> find_majorants(const VoxelGrid& grid) {
  constexpr size_t kBricksPerTask = 256;
  std::vector<float> greatest(grid.starts.size());
  parallel_for(greatest.size(), kBricksPerTask, [&](size_t i) {
    const size_t count = (grid.starts[i] & VoxelGrid::kEvenBit) != 0 ? 1 : VoxelGrid::kBrickVoxels;
    const size_t first = grid.starts[i] & ~VoxelGrid::kEvenBit;
    greatest[i] = std::ranges::max(grid.values.subspan(first * grid.channels, count * grid.channels));
  });
  std::vector<float> majorants = greatest;
  const Voxel one = Voxel::all(1);
  parallel_for(greatest.size(), kBricksPerTask, [&](size_t i) {
    const Voxel brick = voxel_numbered(i, grid.bricks), first = brick * kBrickSide;
    for_each_voxel(max(brick - one, Voxel{}), min(brick + one, grid.bricks - one), [&](Voxel neighbour) {
      if (greatest[grid.brick_number(neighbour)] <= majorants[i]) return;
      const Voxel other = neighbour * kBrickSide;
      for_each_voxel(
          max(other, first - one), min(other + Voxel::all(kBrickSide - 1), first + Voxel::all(kBrickSide)),
          [&](Voxel voxel) { majorants[i] = std::max(majorants[i], max_component(grid.at(voxel))); });
    });
  });
  return majorants;
}

VoxelGridPtr finished(GridStore parts) {
  const auto store = std::make_shared<GridStore>(std::move(parts));
  store->grid.starts = store->starts;
  store->grid.values = store->values;
  store->grid.majorants = store->majorants = find_majorants(store->grid);
  return {store, &store->grid};
}

}  // namespace

Volume Volume::filling(VoxelGridPtr grid, const Bounds3d& box) {
  const Vec3d size{static_cast<double>(grid->size.x), static_cast<double>(grid->size.y),
                   static_cast<double>(grid->size.z)};
  return {std::move(grid), Transform::scaling(size / box.size()) * Transform::translation(-box.lower)};
}

VoxelGridPtr make_grid(Voxel size, int channels, bool clamps, const BrickReader& read) {
  if (min_component(size) < 1) throw Error("a grid must have at least one voxel along each axis");
  const Voxel bricks = (size - Voxel::all(1)) / kBrickSide + Voxel::all(1);
  const double count = 1.0 * bricks.x * bricks.y * bricks.z;
  if (count > kMaxBricks) {
    throw Error(fmt::format("a grid of {} by {} by {} is past the limit of {} billion voxels", size.x, size.y,
                            size.z, kMaxBricks * VoxelGrid::kBrickVoxels / 1'000'000'000));
  }
  GridStore store{{size, bricks, channels, clamps}};
  store.starts.resize(static_cast<size_t>(count));
  store.values.resize(channels);
  for (size_t i = 0; i < store.starts.size(); ++i) {
    std::span<const float> own = read(voxel_numbered(i, bricks) * kBrickSide);
    const bool is_even = std::equal(own.begin() + channels, own.end(), own.begin());
    if (is_even) own = own.first(channels);
    const bool is_empty = is_even && std::ranges::count(own, 0) == channels;
    const size_t start = is_empty ? 0 : store.values.size() / channels;
    if (start >= VoxelGrid::kEvenBit - VoxelGrid::kBrickVoxels)
      throw Error("a grid has more than the limit of 2 billion voxels that differ");
    store.starts[i] = static_cast<uint32_t>(start) | (is_even ? VoxelGrid::kEvenBit : 0);
    if (is_empty) continue;
    for (const float value : own) store.values.push_back(value > 0 && value < kInfinity ? value : 0);
  }
  return finished(std::move(store));
}

VoxelGridPtr make_dense_grid(Voxel size, int channels, bool clamps,
                             const std::function<float(size_t number)>& value_at) {
  std::vector<float> brick;
  return make_grid(size, channels, clamps, [&](Voxel first) {
    brick.clear();
    for_each_voxel(first, first + Voxel::all(kBrickSide - 1), [&](Voxel voxel) {
      const auto [x, y, z] = min(voxel, size - Voxel::all(1));
      const size_t number = (static_cast<size_t>(z) * size.y + y) * size.x + x;
      for (int i = 0; i < channels; ++i) brick.push_back(value_at(number * channels + i));
    });
    return std::span<const float>(brick);
  });
}

VoxelGridPtr recolored(const VoxelGrid& grid, const std::function<Color(float)>& color_of) {
  GridStore store{{grid.size, grid.bricks, 3, grid.clamps}, {grid.starts.begin(), grid.starts.end()}};
  store.values.reserve(3 * grid.values.size());
  for (const float value : grid.values) {
    const Color color = color_of(value);
    store.values.insert(store.values.end(), {color.x, color.y, color.z});
  }
  return finished(std::move(store));
}

}  // namespace raywright
