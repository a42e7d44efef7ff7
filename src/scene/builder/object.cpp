#include "scene/builder/object.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/error.h"

namespace raywright {
namespace {

UnfoldedSize unfolded_size(const Node& node, std::unordered_map<const Node*, UnfoldedSize>& known) {
  if (const auto found = known.find(&node); found != known.end()) return found->second;
  UnfoldedSize inside;
  for (const NodePtr& child : node.children) inside.add(unfolded_size(*child, known));
  return known[&node] = inside.enclosed(node);
}

}  // namespace

UnfoldedSize UnfoldedSize::of(const Node& node) {
  std::unordered_map<const Node*, UnfoldedSize> known;
  return unfolded_size(node, known);
}

void UnfoldedSize::add(const UnfoldedSize& other) {
  depth = std::max(depth, other.depth);
  placements += other.placements;
  lights += other.lights;
  has_material = has_material || other.has_material;
  moves = moves || other.moves;
  least_growth = std::min(least_growth, other.least_growth);
  most_growth = std::max(most_growth, other.most_growth);
  constexpr double kMostGrowth = kMaxCoordinate * kMaxCoordinate * kMaxCoordinate;
  if (least_growth < 1 / kMostGrowth || most_growth > kMostGrowth) {
    throw Error(
        fmt::format("sizes and scales multiply to something too small or too large: the limits are {} and {}",
                    1 / kMaxCoordinate, kMaxCoordinate));
  }
  if (depth > kMaxNodeDepth)
    throw Error(fmt::format("groups nest deeper than the limit of {}", kMaxNodeDepth));
  if (placements > kMaxPlacements) {
    throw Error(fmt::format("once unfolded, there are more instances than the limit of {} million",
                            kMaxPlacements / 1'000'000));
  }
  if (lights > kMaxBuiltLights)
    throw Error(fmt::format("once unfolded, there are more lights than the limit of {}", kMaxBuiltLights));
}

UnfoldedSize UnfoldedSize::enclosed(const Node& node) const {
  const double growth = std::abs(node.transform.determinant());
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  const bool adds_material = node.material || (mesh != nullptr && !(*mesh)->materials.empty());
  UnfoldedSize whole;
  whole.add({depth + 1, placements + 1, lights, least_growth * growth, most_growth * growth,
             has_material || adds_material, moves || node.trajectory});
  return whole;
}

std::string_view describe(const Object& object) {
  const auto* item = std::get_if<SceneItem>(&object);
  return item != nullptr && !item->node ? "a light" : kObjectKinds[object.index()].noun;
}

}  // namespace raywright
