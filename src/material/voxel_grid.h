// Values that fill a box, such as the density of smoke. They lie in bricks, of which an even one takes no
// room.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "image/color.h"
#include "math/transform.h"

namespace raywright {

using Voxel = Vec3<int>;

/// Its space runs from 0 to `size`, and values lie at the middles of voxels.
struct VoxelGrid {
  static constexpr int kBrickBits = 3, kBrickSide = 1 << kBrickBits;
  static constexpr int kBrickVoxels = kBrickSide * kBrickSide * kBrickSide;
  /// Set in the start of a brick that has only one voxel's values.
  static constexpr uint32_t kEvenBit = 1U << 31;

  Voxel size{}, bricks{};
  /// 1 or 3.
  int channels = 1;
  /// Whether the outermost values last to the edge of the box. If not, zeros lie beyond them.
  bool clamps = false;
  /// For each brick, with x changing fastest: its first voxel, and the greatest value anywhere in it.
  std::span<const uint32_t> starts{};
  std::span<const float> majorants{};
  std::span<const float> values{};

  RW_KERNEL bool empty() const { return starts.empty(); }
  RW_KERNEL size_t brick_number(Voxel brick) const {
    return (static_cast<size_t>(brick.z) * bricks.y + brick.y) * bricks.x + brick.x;
  }

  RW_KERNEL Color at(Voxel voxel) const {
    const Voxel inside = min(max(voxel, Voxel{}), size - Voxel::all(1));
    if (!clamps && inside != voxel) return {};
    const auto [x, y, z] = inside;
    constexpr int kLast = kBrickSide - 1;
    const uint32_t start = starts[brick_number({x >> kBrickBits, y >> kBrickBits, z >> kBrickBits})];
    const uint32_t within = ((z & kLast) * kBrickSide + (y & kLast)) * kBrickSide + (x & kLast);
    const float* own =
        &values[size_t{(start & kEvenBit) != 0 ? start & ~kEvenBit : start + within} * channels];
    return channels == 1 ? Color::all(*own) : Color{own[0], own[1], own[2]};
  }

  RW_KERNEL Color interpolated(Vec3d place) const {
    Voxel low;
    Vec3f weight;
    for (int axis = 0; axis < 3; ++axis) {
      const double shifted = std::min(std::max(0.0, place[axis] + 0.5), size[axis] + 1.0);
      low[axis] = static_cast<int>(shifted) - 1;
      weight[axis] = static_cast<float>(shifted - (low[axis] + 1));
    }
    const auto edge = [&](int y, int z) {
      return mix(at(low + Voxel{0, y, z}), at(low + Voxel{1, y, z}), weight.x);
    };
    return mix(mix(edge(0, 0), edge(1, 0), weight.y), mix(edge(0, 1), edge(1, 1), weight.y), weight.z);
  }
};

/// The pointer owns the arrays.
using VoxelGridPtr = std::shared_ptr<const VoxelGrid>;

/// A grid somewhere in space.
struct Volume {
  VoxelGridPtr grid{};
  Transform to_grid{};

  /// With the grid stretched over a box.
  static Volume filling(VoxelGridPtr grid, const Bounds3d& box);
};

inline constexpr size_t kMaxBricks = size_t{1} << 25;

/// Gives the values of the brick that starts at a voxel: those of all its voxels with x changing fastest, or
/// of one that stands for them all. They must last until the next call.
using BrickReader = std::function<std::span<const float>(Voxel first)>;

/// What is negative or no number becomes 0. Both throw past the limit.
VoxelGridPtr make_grid(Voxel size, int channels, bool clamps, const BrickReader& read);
VoxelGridPtr make_dense_grid(Voxel size, int channels, bool clamps,
                             const std::function<float(size_t number)>& value_at);

/// Of a grid of one channel.
VoxelGridPtr recolored(const VoxelGrid& grid, const std::function<Color(float)>& color_of);

}  // namespace raywright
