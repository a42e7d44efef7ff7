#include "scene/mesh_reach.h"

#include <atomic>

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr size_t kPositionsInBlock = 1024;
constexpr size_t kBlocksPerTask = 64;
constexpr size_t kFacesPerTask = 1 << 13;

/// Rounding cannot make this less than the dot product with a point in the box, as it is worked out alike.
double farthest_corner(const Bounds3d& box, Vec3d direction) {
  if (box.empty()) return -kInfinityOf<double>;
  Vec3d corner;
  for (int axis = 0; axis < 3; ++axis) corner[axis] = (direction[axis] < 0 ? box.lower : box.upper)[axis];
  return dot(corner, direction);
}

}  // namespace

MeshReach::MeshReach(const Mesh& mesh)
    : positions_(mesh.positions),
      used_(positions_.size()),
      boxes_((positions_.size() + kPositionsInBlock - 1) / kPositionsInBlock) {
  parallel_for(mesh.face_count(), kFacesPerTask, [&mesh, used = used_.data()](size_t face) {
    if (mesh.rough_area_of(face) == 0) return;
    for (const uint32_t position : mesh.corners_of(face))
      std::atomic_ref(used[position]).store(1, std::memory_order_relaxed);
  });
  parallel_for(boxes_.size(), kBlocksPerTask, [&](size_t block) {
    Bounds3d box;
    for (size_t i = block * kPositionsInBlock; i < std::min((block + 1) * kPositionsInBlock, used_.size());
         ++i) {
      if (used_[i] != 0) box.extend(positions_[i]);
    }
    boxes_[block] = box;
  });
}

Bounds3d MeshReach::bounds() const {
  Bounds3d whole;
  for (const Bounds3d& box : boxes_) whole.extend(box);
  return whole;
}

double MeshReach::of_block(size_t block, Vec3d direction) const {
  double reach = -kInfinityOf<double>;
  for (size_t i = block * kPositionsInBlock; i < std::min((block + 1) * kPositionsInBlock, used_.size());
       ++i) {
    if (used_[i] != 0) reach = std::max(reach, dot(positions_[i], direction));
  }
  return reach;
}

double MeshReach::along(Vec3d direction, double floor) const {
  if (boxes_.empty()) return floor;
  const auto likeliest = std::ranges::max_element(
      boxes_, {}, [&](const Bounds3d& box) { return farthest_corner(box, direction); });
  const auto first = static_cast<size_t>(likeliest - boxes_.begin());
  floor = std::max(floor, of_block(first, direction));
  if (boxes_.size() == 1) return floor;
  std::vector<double> reaches(boxes_.size() / kBlocksPerTask + 1, floor);
  parallel_for(boxes_.size(), kBlocksPerTask, [&](size_t block) {
    double& reach = reaches[block / kBlocksPerTask];
    if (farthest_corner(boxes_[block], direction) > reach)
      reach = std::max(reach, of_block(block, direction));
  });
  return std::ranges::max(reaches);
}

}  // namespace raywright
