#include "scene/shatter/exits.h"

#include <set>

#include "base/parallel.h"
#include "scene/shape_nodes.h"

namespace raywright {
namespace {

/// The one of its principal axes that is least like the others, by the second moments of its surface. A ball
/// or a cube has none.
struct OwnAxis {
  Vec3d direction{};

  /// Whether the other two are alike, as they are for anything turned on a lathe.
  bool is_round = false;
};

OwnAxis own_axis(const Shard& part) {
  const Node& node = *part.node;
  const auto* mesh = std::get_if<MeshPtr>(&node.shape);
  if (std::holds_alternative<Cone>(node.shape) || std::holds_alternative<Torus>(node.shape))
    return {normalize(node.transform.y), true};
  Transform moments{{}, {}, {}};
  double total = 0;
  const auto add = [&](Vec3d point, double weight) {
    moments = {moments.x + point * (point.x * weight), moments.y + point * (point.y * weight),
               moments.z + point * (point.z * weight), moments.origin + point * weight};
    total += weight;
  };
  for (size_t i = 0; mesh == nullptr && i < part.hull.size(); ++i) add(part.hull[i] - part.center, 1);
  for (size_t face = 0; mesh != nullptr && face < (*mesh)->face_count(); ++face) {
    // The middles of a triangle's sides integrate a quadratic exactly.
    const std::span<const uint32_t> corners = (*mesh)->corners_of(face);
    const double weight = (*mesh)->rough_area_of(face) / static_cast<double>(corners.size());
    for (size_t i = 0; i < corners.size(); ++i) {
      const Vec3d middle =
          ((*mesh)->positions[corners[i]] + (*mesh)->positions[corners[(i + 1) % corners.size()]]) / 2;
      add(node.transform.point(middle) - part.center, weight);
    }
  }
  const Vec3d mean = moments.origin / total;
  const auto spread = [&](Vec3d v) { return moments.vector(v) / total - mean * dot(mean, v); };
  const double sum = spread({1, 0, 0}).x + spread({0, 1, 0}).y + spread({0, 0, 1}).z;
  Vec3d longest{0.53, 0.59, 0.61}, thinnest = longest;
  for (int i = 0; i < 256; ++i) {
    longest = normalize(spread(longest));
    thinnest = normalize(thinnest * sum - spread(thinnest));
  }
  const double most = dot(longest, spread(longest)), least = dot(thinnest, spread(thinnest)),
               middle = sum - most - least;
  constexpr double kAlike = 0.92;
  if (!(least < kAlike * most)) return {};
  const bool is_plate = least * most < square(middle);
  return {is_plate ? thinnest : longest, is_plate ? middle > kAlike * most : least > kAlike * middle};
}

/// A part that is smaller by this share no longer has faces in one place with its neighbours'.
constexpr double kLooseness = 2e-4;

NodePtr numbered_and_loosened(std::span<const Shard> parts) {
  constexpr double kScale = 1 - kLooseness;
  std::vector<NodePtr> nodes;
  for (const Shard& part : parts) {
    Node node = *part.node;
    node.transform = Transform::translation(part.center * (1 - kScale)) *
                     Transform::scaling(Vec3d::all(kScale)) * node.transform;
    node.part_id = static_cast<uint32_t>(nodes.size() + 1);
    nodes.push_back(std::make_shared<const Node>(std::move(node)));
  }
  return group_of(std::move(nodes));
}

/// Both ways along the axis. `whole` holds the assembly.
std::array<Exit, 2> exits_along(const Shard& part, uint32_t number, Vec3d axis, bool is_own,
                                const Bounds3d& whole, const LineProbe& probe) {
  constexpr int kLinesAcross = 20;
  const Frame<double> axes = Frame<double>::around(axis);
  const auto [left, right] = span_along(part, axes.x);
  const auto [bottom, top] = span_along(part, axes.y);
  std::vector<Vec3d> starts;
  for (int y = 0; y < kLinesAcross; ++y) {
    for (int x = 0; x < kLinesAcross; ++x) {
      starts.push_back(axes.to_world({mix(left, right, (x + 0.5) / kLinesAcross),
                                      mix(bottom, top, (y + 0.5) / kLinesAcross),
                                      dot(whole.center(), axis) - length(whole.size())}));
    }
  }
  std::array<Exit, 2> exits{{{axis, is_own, {}}, {-axis, is_own, {}}}};
  double lines = 0;
  // The head of a screw that has shrunk sinks a little into what it holds.
  const double tolerance = 2 * kLooseness * length(whole.size());
  for (const std::vector<LineHit>& hits : probe(starts, axis)) {
    const auto is_own_hit = [&](const LineHit& hit) { return hit.part_id == number + 1; };
    const auto first = std::ranges::find_if(hits, is_own_hit);
    if (first == hits.end()) continue;
    lines += 1;
    const auto count = [&](Vec3d rear, Exit& exit) {
      std::set<uint32_t> met;
      for (const LineHit& hit : hits) {
        if (!is_own_hit(hit) && dot(hit.position - rear, exit.direction) > tolerance &&
            met.insert(hit.part_id).second)
          exit.blockers[hit.part_id - 1] += 1;
      }
    };
    count(first->position, exits[0]);
    count(std::find_if(hits.rbegin(), hits.rend(), is_own_hit)->position, exits[1]);
  }
  for (Exit& exit : exits) {
    for (auto& [other, count] : exit.blockers) count /= lines;
  }
  return exits;
}

/// A screw's head covers little of a lid, but holds it as surely as the lid holds the screw.
void make_mutual(std::vector<std::vector<Exit>>& exits) {
  const std::vector<std::vector<Exit>> own = exits;
  for (uint32_t part = 0; part < own.size(); ++part) {
    for (const Exit& exit : own[part]) {
      for (const auto& [other, share] : exit.blockers) {
        const auto opposite = std::ranges::find(exits[other], -exit.direction, &Exit::direction);
        if (opposite == exits[other].end()) continue;
        double& blocked = opposite->blockers[part];
        blocked = std::max(blocked, share);
      }
    }
  }
}

}  // namespace

std::vector<std::vector<Exit>> find_exits(std::span<const Shard> parts, const LineProbeMaker& make_probe) {
  constexpr double kNearlyParallel = 0.996, kRoughlyParallel = 0.9;
  const LineProbe probe = make_probe(numbered_and_loosened(parts));
  const Bounds3d whole = bounds_of(parts);
  std::vector<std::vector<Exit>> exits(parts.size());
  parallel_for(parts.size(), 1, [&](size_t i) {
    const OwnAxis own = own_axis(parts[i]);
    const bool is_slanted = own.is_round && max_component(abs(own.direction)) < kNearlyParallel;
    const auto add = [&](Vec3d axis, bool is_own) {
      for (Exit& exit : exits_along(parts[i], static_cast<uint32_t>(i), axis, is_own, whole, probe))
        exits[i].push_back(std::move(exit));
    };
    if (is_slanted) add(own.direction, true);
    for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
      add(axis, !is_slanted && std::abs(dot(axis, own.direction)) > kRoughlyParallel);
  });
  make_mutual(exits);
  return exits;
}

std::pair<double, double> span_along(const Shard& part, Vec3d direction) {
  std::pair span{kInfinityOf<double>, -kInfinityOf<double>};
  for (const Vec3d point : part.hull)
    span = {std::min(span.first, dot(point, direction)), std::max(span.second, dot(point, direction))};
  return span;
}

}  // namespace raywright
