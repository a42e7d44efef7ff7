#include "scene/shatter/disassembly.h"

#include "scene/shape_nodes.h"
#include "scene/shatter/exits.h"

namespace raywright {
namespace {

struct Removal {
  uint32_t part;
  const Exit* exit;
};

/// For each part, the first that has its size and stands as it does.
std::vector<uint32_t> first_twins(std::span<const std::vector<Exit>> exits, std::span<const Bounds3d> boxes) {
  std::vector<uint32_t> firsts;
  for (size_t part = 0; part < boxes.size(); ++part) {
    const auto is_twin = [&](size_t other) {
      return length(boxes[other].size() - boxes[part].size()) <= 0.02 * length(boxes[part].size()) &&
             std::ranges::equal(exits[other], exits[part], {}, &Exit::direction, &Exit::direction);
    };
    uint32_t first = 0;
    while (first < part && !is_twin(first)) ++first;
    firsts.push_back(first);
  }
  return firsts;
}

/// The last is the part that all the others come off.
std::vector<Removal> order_of_removal(std::span<const std::vector<Exit>> exits,
                                      std::span<const Bounds3d> boxes, Vec3d up) {
  Bounds3d whole;
  for (const Bounds3d& box : boxes) whole.extend(box);
  const double size = length(whole.size());
  const std::vector<uint32_t> twins = first_twins(exits, boxes);
  std::vector<double> copies(boxes.size());
  for (const uint32_t first : twins) copies[first] += 1;
  std::vector<bool> is_gone(boxes.size());
  // The way that the last of each set of twins went.
  std::vector<Vec3d> taken(boxes.size());
  std::vector<Removal> order;
  while (order.size() < boxes.size()) {
    // Like parts should leave alike, so each also counts how blocked they all are that way.
    std::vector<std::array<double, Exit::kMost>> blocked(boxes.size()), of_twins(boxes.size());
    for (size_t part = 0; part < boxes.size(); ++part) {
      for (size_t i = 0; i < exits[part].size(); ++i) {
        for (const auto& [other, share] : exits[part][i].blockers)
          blocked[part][i] += is_gone[other] ? 0 : share;
        of_twins[twins[part]][i] += blocked[part][i] / copies[twins[part]];
      }
    }
    Removal best{};
    double least = kInfinityOf<double>;
    for (uint32_t part = 0; part < boxes.size(); ++part) {
      for (size_t i = 0; i < exits[part].size() && !is_gone[part]; ++i) {
        // Threads and tight fits overlap a little, so a way need not be wholly free. The other terms break
        // near ties: small parts go first, along their own axes, outwards, and up sooner than down.
        const auto& [direction, is_own_axis, blockers] = exits[part][i];
        const double cost = mix(blocked[part][i], of_twins[twins[part]][i], is_own_axis ? 0 : 0.85) +
                            0.3 * length(boxes[part].size()) / size +
                            (is_own_axis                       ? 0
                             : direction == taken[twins[part]] ? 0.05
                                                               : 0.15) -
                            0.05 * dot(boxes[part].center() - whole.center(), direction) / size -
                            0.01 * dot(direction, up);
        if (!(cost >= least)) std::tie(least, best) = std::pair(cost, Removal{part, &exits[part][i]});
      }
    }
    order.push_back(best);
    is_gone[best.part] = true;
    taken[twins[best.part]] = best.exit->direction;
  }
  return order;
}

Bounds3d moved(const Bounds3d& box, Vec3d by) {
  return {box.lower + by, box.upper + by};
}

Bounds3d grown(const Bounds3d& box, double by) {
  return {box.lower - Vec3d::all(by), box.upper + Vec3d::all(by)};
}

/// The distances along the direction between which one box overlaps the other. The first is the greater if
/// never.
std::pair<double, double> overlapping_span(const Bounds3d& box, Vec3d direction, const Bounds3d& other) {
  std::pair span{-kInfinityOf<double>, kInfinityOf<double>};
  for (int axis = 0; axis < 3; ++axis) {
    const double meets = other.lower[axis] - box.upper[axis], parts = other.upper[axis] - box.lower[axis];
    if (direction[axis] == 0) {
      if (meets >= 0 || parts <= 0) return {1, 0};
      continue;
    }
    const double one = meets / direction[axis], another = parts / direction[axis];
    span = {std::max(span.first, std::min(one, another)), std::min(span.second, std::max(one, another))};
  }
  return span;
}

/// Whether they are alike, and as far along the direction.
bool are_abreast(const Bounds3d& one, const Bounds3d& other, Vec3d direction) {
  const double tolerance = 0.02 * length(one.size());
  const Vec3d apart = other.center() - one.center();
  return length(one.size() - other.size()) < tolerance && std::abs(dot(apart, direction)) < tolerance &&
         length(apart) > tolerance;
}

/// How much of the box lies in the other, or touches it.
double contact(const Bounds3d& box, const Bounds3d& other, double reach) {
  const Bounds3d common = overlap(grown(box, reach), other);
  const Vec3d size = common.size() + Vec3d::all(reach);
  return common.empty() ? 0 : size.x * size.y * size.z;
}

}  // namespace

Disassembly::Disassembly(std::span<const Shard> parts, Vec3d up, const LineProbeMaker& make_probe)
    : parts_(parts), up_(up) {
  std::vector<Bounds3d> boxes;
  for (const Shard& part : parts) boxes.push_back(bounds_of({&part, 1}));
  const double size = length(bounds_of(parts).size()), hair = 1e-3 * size;
  const std::vector<std::vector<Exit>> exits = find_exits(parts, make_probe);
  std::vector<Removal> order = order_of_removal(exits, boxes, up);
  std::ranges::reverse(order);

  // They are put back in turn, each just clear of those before it.
  std::vector<Vec3d> offsets;
  std::vector<std::vector<uint32_t>> passed(order.size());
  for (const auto& [part, exit] : order) {
    const Vec3d direction = exit->direction;
    Step step{part};
    const Bounds3d& box = boxes[part];
    double most_contact = 0;
    for (uint32_t i = 0; i < steps_.size(); ++i) {
      const double own = contact(box, boxes[steps_[i].part], hair);
      if (own > most_contact) std::tie(most_contact, step.carrier) = std::pair(own, i);
    }
    const Vec3d carried = step.carrier != kNone ? offsets[step.carrier] : Vec3d{};
    const double gap = 0.16 * size / std::sqrt(parts.size()) + 0.12 * length(box.size());
    double distance = steps_.empty() ? 0 : gap;
    for (uint32_t i = 0; i < steps_.size(); ++i) {
      // Boxes overlap where parts only stand side by side, and may go on doing so.
      const bool is_abreast =
          order[i].exit->direction == direction && are_abreast(box, boxes[steps_[i].part], direction);
      if (is_abreast) continue;
      const Bounds3d other = moved(boxes[steps_[i].part], offsets[i]);
      const auto [meets, clears] = overlapping_span(moved(box, carried), direction, other);
      if (meets >= clears || clears + gap <= 0) continue;
      distance = std::max(distance, clears + gap);
      passed[steps_.size()].push_back(i);
    }
    step.way = direction * distance;
    offsets.push_back(carried + step.way);
    steps_.push_back(step);
  }
  for (size_t i = steps_.size(); i-- > 1;) {
    for (const uint32_t inner : passed[i])
      steps_[inner].stage = std::max(steps_[inner].stage, steps_[i].stage + 1);
    stages_ = std::max(stages_, steps_[i].stage + 1);
  }
}

std::vector<NodePtr> Disassembly::at(double progress, double spread) const {
  std::vector<Vec3d> offsets;
  double foot = kInfinityOf<double>, lowest = foot;
  for (const Step& step : steps_) {
    // Each stage starts when the one before is half way.
    const double own = smoothstep(0.0, 2.0, progress * (stages_ + 1) - step.stage);
    offsets.push_back((step.carrier != kNone ? offsets[step.carrier] : Vec3d{}) + step.way * (own * spread));
    const double bottom = span_along(parts_[step.part], up_).first;
    foot = std::min(foot, bottom);
    lowest = std::min(lowest, bottom + dot(offsets.back(), up_));
  }
  std::vector<NodePtr> nodes(parts_.size());
  for (size_t i = 0; i < steps_.size(); ++i)
    nodes[steps_[i].part] =
        group_of({parts_[steps_[i].part].node}, Transform::translation(offsets[i] + up_ * (foot - lowest)));
  return nodes;
}

}  // namespace raywright
