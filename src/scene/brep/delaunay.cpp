// Sites go in by Lawson's flips (1977), and constraints by Sloan's (1993).
#include "scene/brep/delaunay.h"

#include "base/error.h"

namespace raywright::brep {
namespace {

/// Positive if the path through the three turns left.
int64_t turn_of(Site a, Site b, Site c) {
  return int64_t{b[0] - a[0]} * (c[1] - a[1]) - int64_t{b[1] - a[1]} * (c[0] - a[0]);
}

/// Positive if b and c lie the same way from a.
int64_t alignment(Site a, Site b, Site c) {
  return int64_t{b[0] - a[0]} * (c[0] - a[0]) + int64_t{b[1] - a[1]} * (c[1] - a[1]);
}

}  // namespace

Delaunay::Delaunay(double aspect)
    : sites{{0, 0}, {kGrid, 0}, {kGrid, kGrid}, {0, kGrid}},
      sides{{0, kNone}, {1, kNone}, {2, 3}, {0, 2}, {2, kNone}, {3, kNone}},
      is_inside(2),
      side_at{0, 1, 2, 5},
      aspect_(aspect) {}

int64_t Delaunay::turn(uint32_t a, uint32_t b, uint32_t c) const {
  return turn_of(sites[a], sites[b], sites[c]);
}

uint32_t Delaunay::locate(Site site, uint32_t start) const {
  uint32_t triangle = start / 3;
  // Trying the sides in a fixed order could lead round in a circle.
  for (uint32_t chance = 1, tried = 0; tried < 3;) {
    const uint32_t side = 3 * triangle + ((chance >> 16) + tried++) % 3;
    if (turn_of(sites[sides[side].from], sites[end_of(side)], site) >= 0) continue;
    triangle = sides[side].twin / 3;
    chance = chance * 1664525 + 1013904223;
    tried = 0;
  }
  return triangle;
}

uint32_t Delaunay::side_under(Site site, uint32_t triangle) const {
  for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
    if (turn_of(sites[sides[side].from], sites[end_of(side)], site) == 0) return side;
  }
  return kNone;
}

uint32_t Delaunay::insert(Site site, uint32_t triangle) {
  for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; ++side) {
    if (sites[sides[side].from] == site) return sides[side].from;
  }
  const uint32_t side = side_under(site, triangle);
  return side == kNone ? split_triangle(triangle, site) : split_side(side, site);
}

void Delaunay::put(uint32_t side, Side value) {
  sides[side] = value;
  side_at[value.from] = side;
  if (value.twin != kNone) sides[value.twin].twin = side;
}

uint32_t Delaunay::split_triangle(uint32_t triangle, Site site) {
  const uint32_t number = fan_out(site, std::array{3 * triangle, 3 * triangle + 1, 3 * triangle + 2});
  restore_delaunay(/*around_new_site=*/true);
  return number;
}

uint32_t Delaunay::split_side(uint32_t side, Site site) {
  const Side own = sides[side], twin = own.twin != kNone ? sides[own.twin] : own;
  const std::array rim{next_side(side), previous_side(side), next_side(own.twin), previous_side(own.twin)};
  const uint32_t number = fan_out(site, std::span(rim).first(own.twin != kNone ? 4 : 2));
  // The rim's sides are the suspects, in order. The halves come before the first of each pair, and after the
  // second.
  for (size_t i = 0; i < suspects_.size(); ++i) {
    Side& half = sides[suspects_[i] + (i % 2 == 0 ? 2 : 1)];
    half.sense = (i < 2 ? own : twin).sense;
    half.is_fixed = own.is_fixed;
    if (own.twin == kNone) half.twin = kNone;
  }
  restore_delaunay(/*around_new_site=*/true);
  return number;
}

/// Replaces the triangles of some sides, which run round the site in order, with one for each side.
uint32_t Delaunay::fan_out(Site site, std::span<const uint32_t> rim) {
  const auto number = static_cast<uint32_t>(sites.size());
  sites.push_back(site);
  side_at.push_back(kNone);
  std::array<Side, 4> outer;
  std::array<uint32_t, 4> ends{}, firsts{};
  for (size_t i = 0; i < rim.size(); ++i) {
    outer[i] = sides[rim[i]];
    ends[i] = end_of(rim[i]);
    const bool is_reused = i == 0 || rim[i] / 3 != rim[i - 1] / 3;
    firsts[i] = is_reused ? rim[i] - rim[i] % 3 : static_cast<uint32_t>(3 * is_inside.size());
    if (!is_reused) is_inside.push_back(uint8_t{is_inside[rim[i] / 3]});
  }
  sides.resize(3 * is_inside.size());
  for (size_t i = 0; i < rim.size(); ++i) {
    put(firsts[i], outer[i]);
    put(firsts[i] + 1, {ends[i], firsts[i + 1 < rim.size() ? i + 1 : 0] + 2});
    put(firsts[i] + 2, {number, firsts[(i > 0 ? i : rim.size()) - 1] + 1});
    suspects_.push_back(firsts[i]);
  }
  return number;
}

/// Afterwards the two sides run between the old apexes, and each still ends at its own triangle's.
void Delaunay::flip(uint32_t side) {
  const uint32_t twin = sides[side].twin;
  const Side own_next = sides[next_side(side)], own_previous = sides[previous_side(side)];
  const Side twin_next = sides[next_side(twin)], twin_previous = sides[previous_side(twin)];
  put(side, {twin_previous.from, twin});
  put(twin, {own_previous.from, side});
  put(next_side(side), own_previous);
  put(previous_side(side), twin_next);
  put(next_side(twin), twin_previous);
  put(previous_side(twin), own_next);
}

bool Delaunay::can_flip(uint32_t side) const {
  const uint32_t near = apex_of(side), far = apex_of(sides[side].twin);
  return turn(far, near, sides[side].from) > 0 && turn(near, far, end_of(side)) > 0;
}

bool Delaunay::should_flip(uint32_t side) const {
  if (sides[side].is_fixed || sides[side].twin == kNone) return false;
  const Site far = sites[apex_of(sides[side].twin)];
  const std::array<Site, 3> corners{sites[sides[side].from], sites[end_of(side)], sites[apex_of(side)]};
  double sum = 0, size = 0;
  for (int i = 0; i < 3; ++i) {
    const double lift = square<double>(corners[i][0] - far[0]) + square((corners[i][1] - far[1]) * aspect_);
    const double term = lift * static_cast<double>(turn_of(far, corners[(i + 1) % 3], corners[(i + 2) % 3]));
    sum += term;
    size += std::abs(term);
  }
  // The margin keeps four sites on one circle from flipping for ever.
  return sum > rounding_error<double>(16) * size;
}

void Delaunay::restore_delaunay(bool around_new_site) {
  while (!suspects_.empty()) {
    const uint32_t side = suspects_.back();
    suspects_.pop_back();
    if (!should_flip(side)) continue;
    flip(side);
    const uint32_t twin = sides[side].twin;
    suspects_.push_back(previous_side(side));
    suspects_.push_back(next_side(twin));
    if (!around_new_site) suspects_.insert(suspects_.end(), {next_side(side), previous_side(twin)});
  }
}

template <typename Test>
uint32_t Delaunay::find_side_from(uint32_t site, const Test& test) const {
  const uint32_t first = side_at[site];
  for (uint32_t side = first; side != kNone;) {
    if (test(side)) return side;
    side = sides[previous_side(side)].twin;
    if (side == first) return kNone;
  }
  // The site is on the border, so the rest are the other way round.
  for (uint32_t side = first; sides[side].twin != kNone;) {
    side = next_side(sides[side].twin);
    if (test(side)) return side;
  }
  return kNone;
}

uint32_t Delaunay::side_between(uint32_t from, uint32_t to) const {
  return find_side_from(from, [&](uint32_t side) { return end_of(side) == to; });
}

void Delaunay::constrain(uint32_t from, uint32_t to, int sense) {
  ++constraints_;
  std::vector<Constraint> later;
  for (Constraint next{from, to};;) {
    if (const uint32_t via = clear_way(next); via != kNone) {
      if (++bends_ > 4096 + 16 * constraints_) throw Error("its edges cross one another too often");
      add_sliver(next, via, sense);
      later.push_back({via, std::exchange(next.to, via)});
      continue;
    }
    const uint32_t along = side_between(next.from, next.to);
    const uint32_t against = along != kNone ? sides[along].twin : side_between(next.to, next.from);
    for (const auto& [side, change] : {std::pair(along, sense), std::pair(against, -sense)}) {
      if (side == kNone) continue;
      sides[side].is_fixed = true;
      sides[side].sense = static_cast<int16_t>(sides[side].sense + change);
    }
    restore_delaunay(/*around_new_site=*/false);
    if (later.empty()) return;
    next = later.back();
    later.pop_back();
  }
}

void Delaunay::add_sliver(Constraint constraint, uint32_t site, int sense) {
  if (sense % 2 == 0) return;
  if (sense < 0) std::swap(constraint.from, constraint.to);
  slivers.push_back({constraint.from, constraint.to, site});
}

/// Flips sides until one joins the two sites, and returns kNone; or returns a site that the way must pass.
uint32_t Delaunay::clear_way(Constraint constraint) {
  const uint32_t from = constraint.from, to = constraint.to;
  const auto is_on_the_way = [&](uint32_t site) {
    return turn(from, to, site) == 0 && alignment(sites[from], sites[to], sites[site]) > 0;
  };
  const uint32_t first = find_side_from(from, [&](uint32_t side) {
    return turn(from, to, end_of(side)) <= 0 && turn(from, to, apex_of(side)) >= 0;
  });
  for (const uint32_t site : {end_of(first), apex_of(first)}) {
    if (is_on_the_way(site)) return site == to ? kNone : site;
  }
  // Each runs from the right of the way to its left.
  std::vector<Constraint> in_the_way;
  for (uint32_t side = next_side(first);;) {
    if (sides[side].is_fixed) return cross(constraint, side);
    in_the_way.push_back({sides[side].from, end_of(side)});
    const uint32_t twin = sides[side].twin, apex = apex_of(twin);
    if (apex == to) break;
    if (is_on_the_way(apex)) return apex;
    side = turn(from, to, apex) > 0 ? next_side(twin) : previous_side(twin);
  }
  flip_away(constraint, std::move(in_the_way));
  return kNone;
}

void Delaunay::flip_away(Constraint constraint, std::vector<Constraint> in_the_way) {
  for (std::vector<Constraint> left; !in_the_way.empty(); in_the_way = std::exchange(left, {})) {
    for (const Constraint& ends : in_the_way) {
      const uint32_t side = side_between(ends.from, ends.to);
      if (can_flip(side)) {
        flip(side);
        for (const uint32_t own : {side, sides[side].twin})
          suspects_.insert(suspects_.end(), {own, next_side(own), previous_side(own)});
      }
      const int64_t one = turn(constraint.from, constraint.to, sides[side].from);
      const int64_t other = turn(constraint.from, constraint.to, end_of(side));
      if ((one < 0 && other > 0) || (one > 0 && other < 0)) left.push_back({sides[side].from, end_of(side)});
    }
  }
}

/// Edges that touch in space may cross as chords. Both then go through a new site, or if the grid has no room
/// for one, through the nearer end of the one that came first.
uint32_t Delaunay::cross(Constraint constraint, uint32_t side) {
  const Constraint first{sides[side].from, end_of(side)};
  const auto height = [&](uint32_t site) {
    return static_cast<double>(turn(constraint.from, constraint.to, site));
  };
  const double share = height(first.from) / (height(first.from) - height(first.to));
  Site site;
  for (int axis = 0; axis < 2; ++axis)
    site[axis] =
        static_cast<int32_t>(std::lround(mix<double>(sites[first.from][axis], sites[first.to][axis], share)));
  const uint32_t twin = sides[side].twin;
  for (const uint32_t rim : {next_side(side), previous_side(side), next_side(twin), previous_side(twin)}) {
    if (turn_of(sites[sides[rim].from], sites[end_of(rim)], site) <= 0)
      return share < 0.5 ? first.from : first.to;
  }
  const int sense = sides[side].sense;
  const uint32_t number = split_side(side, site);
  crossings.push_back({number, first.from, first.to, share});
  add_sliver(first, number, sense);
  return number;
}

void Delaunay::fill(uint32_t triangle, bool inside) {
  constexpr uint8_t kUnknown = 2;
  std::ranges::fill(is_inside, kUnknown);
  is_inside[triangle] = inside ? 1 : 0;
  for (std::vector<uint32_t> reached{triangle}; !reached.empty();) {
    const uint32_t own = reached.back();
    reached.pop_back();
    for (const Side& side : std::span(sides).subspan(size_t{3} * own, 3)) {
      if (side.twin == kNone || is_inside[side.twin / 3] != kUnknown) continue;
      is_inside[side.twin / 3] = is_inside[own] ^ (side.sense & 1);
      reached.push_back(side.twin / 3);
    }
  }
}

}  // namespace raywright::brep
