// A constrained Delaunay triangulation of a rectangle. Its sites lie on a grid, so that every test of which
// side one is on is exact.
#pragma once

#include <array>
#include <vector>

#include "scene/surface.h"

namespace raywright::brep {

using Site = std::array<int32_t, 2>;

/// Sides are numbered as in a Surface, and triangles run anticlockwise.
class Delaunay {
 public:
  /// The greatest coordinate.
  static constexpr int32_t kGrid = 1 << 30;

  struct Side {
    /// The site that it starts at, and the side that runs the other way, or kNone.
    uint32_t from, twin;
    /// How many more constraints run along it than against it.
    int16_t sense = 0;
    bool is_fixed = false;
    /// For the caller's use. A new side has none.
    bool is_marked = false;
  };

  /// Where a constraint has been split because another crosses it.
  struct Crossing {
    uint32_t site, from, to;
    double share;
  };

  /// Its first four sites are the corners, anticlockwise from the origin. `aspect` is its height over its
  /// width, as circles are to be judged.
  explicit Delaunay(double aspect);

  /// The triangle that holds the site, by a walk from that of `start`.
  uint32_t locate(Site site, uint32_t start) const;
  /// Returns the site's number, which is an old one if it is there already.
  uint32_t insert(Site site, uint32_t triangle);
  /// The side of the triangle that the site is on, or kNone.
  uint32_t side_under(Site site, uint32_t triangle) const;

  /// Makes a path of sides from one site to another. Throws if constraints are too tangled.
  void constrain(uint32_t from, uint32_t to, int sense);

  /// Sets `is_inside`, so that it changes across each side whose sense is odd.
  void fill(uint32_t triangle, bool inside);

  std::vector<Site> sites;
  std::vector<Side> sides;
  /// For each triangle, and for each site a side that starts at it.
  std::vector<uint8_t> is_inside;
  std::vector<uint32_t> side_at;
  std::vector<Crossing> crossings;
  /// Where a constraint has had to bend at a site: the sliver between its path and its ends' chord, wound as
  /// a triangle on its left is.
  std::vector<Triangle> slivers;

 private:
  struct Constraint {
    uint32_t from, to;
  };

  uint32_t end_of(uint32_t side) const { return sides[next_side(side)].from; }
  uint32_t apex_of(uint32_t side) const { return sides[previous_side(side)].from; }
  int64_t turn(uint32_t a, uint32_t b, uint32_t c) const;
  bool can_flip(uint32_t side) const;
  bool should_flip(uint32_t side) const;

  void put(uint32_t side, Side value);
  void flip(uint32_t side);
  uint32_t split_triangle(uint32_t triangle, Site site);
  uint32_t split_side(uint32_t side, Site site);
  uint32_t fan_out(Site site, std::span<const uint32_t> rim);
  void restore_delaunay(bool around_new_site);

  template <typename Test>
  uint32_t find_side_from(uint32_t site, const Test& test) const;
  uint32_t side_between(uint32_t from, uint32_t to) const;
  uint32_t clear_way(Constraint constraint);
  uint32_t cross(Constraint constraint, uint32_t side);
  void flip_away(Constraint constraint, std::vector<Constraint> in_the_way);
  void add_sliver(Constraint constraint, uint32_t site, int sense);

  double aspect_;
  /// Sides that may not be Delaunay.
  std::vector<uint32_t> suspects_;
  size_t constraints_ = 0, bends_ = 0;
};

}  // namespace raywright::brep
