#include "scene/extent.h"

#include "base/parallel.h"

namespace raywright {
namespace {

/// Over the positions that faces use: files often hold others.
double reach_of(const Mesh& mesh, Vec3d direction) {
  constexpr size_t kChunk = 1 << 16;
  std::vector<double> reaches(mesh.corners.size() / kChunk + 1, -kInfinityOf<double>);
  parallel_chunks(mesh.corners.size(), kChunk, [&](size_t begin, size_t end) {
    double reach = -kInfinityOf<double>;
    for (size_t i = begin; i < end; ++i)
      reach = std::max(reach, dot(mesh.positions[mesh.corners[i]], direction));
    reaches[begin / kChunk] = reach;
  });
  return std::ranges::max(reaches);
}

double reach_of(const Bounds3d& box, Vec3d direction) {
  return dot(box.center(), direction) + dot(box.size(), abs(direction)) / 2;
}

}  // namespace

Bounds3d BoundsCache::of(const Shape& shape) {
  const Mesh& mesh = *std::get<MeshPtr>(shape);
  const auto [entry, added] = meshes_.try_emplace(&mesh);
  if (added) {
    for (const uint32_t position : mesh.corners) entry->second.extend(mesh.positions[position]);
  }
  return entry->second;
}

Outline::Outline(NodePtr root) : root_(std::move(root)), placements_(placements(*root_)) {
  BoundsCache cache;
  for (const Placement& placement : placements_)
    boxes_.push_back(placement.to_world.bounds(cache.of(*placement.shape)));
}

double Outline::reach(Vec3d direction) const {
  double reach = -kInfinityOf<double>;
  const auto visit = [&](const Placement& placement) {
    const double own =
        reach_of(*std::get<MeshPtr>(*placement.shape), placement.to_world.transposed(direction));
    reach = std::max(reach, own + dot(placement.to_world.origin, direction));
  };
  if (placements_.empty()) return reach;
  // Starting with the likeliest lets the boxes rule out most of the rest.
  const auto likeliest = static_cast<size_t>(
      std::ranges::max_element(boxes_, {}, [&](const Bounds3d& box) { return reach_of(box, direction); }) -
      boxes_.begin());
  visit(placements_[likeliest]);
  for (size_t i = 0; i < placements_.size(); ++i) {
    if (i != likeliest && reach_of(boxes_[i], direction) > reach) visit(placements_[i]);
  }
  return reach;
}

Bounds3d Outline::bounds() const {
  return {{-reach({-1, 0, 0}), -reach({0, -1, 0}), -reach({0, 0, -1})},
          {reach({1, 0, 0}), reach({0, 1, 0}), reach({0, 0, 1})}};
}

}  // namespace raywright
