#include "render/integrators/radiosity/patches.h"

#include <bit>

#include "math/random.h"
#include "scene/mesh.h"

namespace raywright {
namespace {

uint64_t key_of_side(const Patches::Patch& patch, uint32_t edge) {
  return edge_key(patch.corners[edge], patch.corners[(edge + 1) % 3]);
}

}  // namespace

Patches::Patches(const World& world) : root_numbers_(world.parts.size()) {
  Welds welds(
      0, [](const std::array<uint32_t, 3>& bits) -> size_t { return hash(hash(bits[0], bits[1]), bits[2]); });
  add_triangles(world, world.geometry.root, welds);
  near_split_.resize(points_.size());
  list_leaves();
}

void Patches::add_triangles(const World& world, NodeRef ref, Welds& welds) {
  if (ref.kind() == NodeRef::kInner) {
    for (const NodeRef child : world.geometry.node(ref).children) add_triangles(world, child, welds);
  }
  if (ref.kind() != NodeRef::kTriangles) return;
  const TriangleLeaf& leaf = world.geometry.leaf(ref);
  for (uint32_t lane = 0; lane < kBvhWidth && leaf.triangle[lane] != kNone; ++lane) {
    const uint32_t part = leaf.part[lane];
    const uint32_t triangle = leaf.triangle[lane];
    const WorldMaterial& material =
        world.materials[world.material_slots[world.parts[part].slot_of(triangle)]];
    std::vector<uint32_t>& numbers = root_numbers_[part];
    if (numbers.size() <= triangle) numbers.resize(triangle + 1, kNone);
    if (!material.is(MaterialTrait::kMatte) || numbers[triangle] != kNone) continue;

    Patch patch{{}, numbers[triangle] = static_cast<uint32_t>(roots_.size())};
    Vec3f sizes;
    for (int corner = 0; corner < 3; ++corner) {
      // Adding zero makes -0 the same point as 0.
      const Vec3f point = leaf.vertex_at(corner, lane) + Vec3f{};
      const auto [entry, added] = welds.try_emplace(std::bit_cast<std::array<uint32_t, 3>>(point),
                                                    static_cast<uint32_t>(points_.size()));
      if (added) points_.push_back(point);
      patch.corners[corner] = entry->second;
      sizes = max(sizes, abs(point));
    }
    // Each halving rounds a point off the plane, on top of what any ray needs.
    const Vec3f normal = leaf.normal_at(lane);
    roots_.push_back(
        {normal, rounding_error<float>(40) * dot(sizes, abs(normal)), part, material.catches_shadows});
    patches_.push_back(patch);
  }
}

void Patches::refine(const std::function<bool(uint32_t patch)>& wanted, size_t most) {
  const auto leaf_count = [&] { return (patches_.size() + roots_.size()) / 2; };
  for (uint32_t i = 0; i < patches_.size() && leaf_count() < most; ++i) {
    if (patches_[i].halves == kNone && wanted(i)) split(i);
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 0; i < patches_.size(); ++i) {
      if (patches_[i].halves == kNone && has_split_edge(patches_[i]) && split(i)) changed = true;
    }
  }
  list_leaves();
}

bool Patches::has_split_edge(const Patch& patch) const {
  for (uint32_t edge = 0; edge < 3; ++edge) {
    if (near_split_[patch.corners[edge]] && near_split_[patch.corners[(edge + 1) % 3]] &&
        midpoints_.contains(key_of_side(patch, edge)))
      return true;
  }
  return false;
}

/// False if the patch is too small for floats to halve.
bool Patches::split(uint32_t number) {
  const Patch whole = patches_[number];
  const std::array<Vec3f, 3> at = corners_of(whole);
  const auto rank = [&](uint32_t edge) {
    const Vec3f side = at[(edge + 1) % 3] - at[edge];
    return std::pair(dot(side, side), key_of_side(whole, edge));
  };
  const uint32_t edge = std::ranges::max({0U, 1U, 2U}, {}, rank);
  const uint32_t next = (edge + 1) % 3;
  const Vec3f middle = (at[edge] + at[next]) / 2;
  if (length(at[next] - at[edge]) <= rounding_error<float>(256) * max_component(abs(middle))) return false;

  const auto [entry, added] =
      midpoints_.try_emplace(key_of_side(whole, edge), static_cast<uint32_t>(points_.size()));
  if (added) {
    points_.push_back(middle);
    near_split_.push_back(false);
    near_split_[whole.corners[edge]] = near_split_[whole.corners[next]] = true;
  }
  patches_[number].halves = static_cast<uint32_t>(patches_.size());
  patches_[number].edge = edge;
  for (const uint32_t replaced : {next, edge}) patches_.emplace_back(whole).corners[replaced] = entry->second;
  return true;
}

void Patches::list_leaves() {
  leaves_.clear();
  forks_ = huge_page_vector<Fork>(patches_.size());
  auto used = static_cast<uint32_t>(roots_.size());
  // Patches, and their places among the forks.
  std::vector<std::pair<uint32_t, uint32_t>> waiting;
  for (uint32_t root = 0; root < roots_.size(); ++root) {
    for (waiting.emplace_back(root, root); !waiting.empty();) {
      const auto [number, place] = waiting.back();
      waiting.pop_back();
      const Patch& patch = patches_[number];
      if (patch.halves == kNone) {
        forks_[place] = {static_cast<uint32_t>(leaves_.size()), Fork::kLeaf};
        leaves_.push_back(number);
        continue;
      }
      forks_[place] = {used, patch.edge};
      waiting.insert(waiting.end(), {{patch.halves + 1, used + 1}, {patch.halves, used}});
      used += 2;
    }
  }
}

std::optional<Patches::Place> Patches::locate(const SurfacePoint& surface) const {
  if (surface.part >= root_numbers_.size() || surface.triangle >= root_numbers_[surface.part].size())
    return std::nullopt;
  const uint32_t patch = root_numbers_[surface.part][surface.triangle];
  if (patch == kNone) return std::nullopt;
  std::array<float, 3> weights{1 - surface.weights.x - surface.weights.y, surface.weights.x,
                               surface.weights.y};
  Fork fork = forks_[patch];
  while (fork.edge != Fork::kLeaf) {
    // The last few levels lie just beyond, and would otherwise be waited for one after another.
    constexpr size_t kForksInLine = NodeRef::kLineBytes / sizeof(Fork), kLinesAhead = 6;
    for (size_t line = 0; line < kLinesAhead; ++line)
      __builtin_prefetch(&forks_[std::min(fork.next + line * kForksInLine, forks_.size() - 1)]);
    float& start = weights[fork.edge];
    float& end = weights[(fork.edge + 1) % 3];
    const bool first = start >= end;
    const float lesser = std::min(start, end), rest = std::abs(start - end);
    start = first ? rest : 2 * lesser;
    end = first ? 2 * lesser : rest;
    fork = forks_[fork.next + (first ? 0 : 1)];
  }
  return Place{fork.next, {weights[0], weights[1], weights[2]}};
}

float Patches::area_of(const Patch& patch) const {
  const auto [a, b, c] = corners_of(patch);
  return static_cast<float>(length(cross(to_double(b - a), to_double(c - a))) / 2);
}

}  // namespace raywright
