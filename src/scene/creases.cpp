#include "scene/creases.h"

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr size_t kChunk = 4096;

/// A shell is free-form if less than this share of its area is in facets of several triangles.
constexpr double kMaxPlanarShare = 0.25;
/// Facets of one curve are about equally deep. One that is this many times deeper than the next is another
/// face.
constexpr float kMaxDepthRatio = 2.2F;
/// A facet's depth times its bend is eight times its gap from the curve that it would stand for. Beyond this
/// share of the shell's size, nobody meant a curve. A cylinder of twelve sides stays below it.
constexpr float kMaxDepthTimesBend = 0.12F;
/// A curve leaves a tangent face by at most one of its own steps; this allows for uneven ones.
constexpr float kMaxTangentSteps = 1.25F;

/// The distance between the unit normals of two facets that meet at this angle.
float bend_of(double degrees) {
  return static_cast<float>(2 * std::sin(radians(std::min(degrees, 180.0)) / 2));
}

class CreaseFinder {
 public:
  CreaseFinder(const Surface& surface, const Shells& shells, const Facets& facets)
      : surface_(surface), shells_(shells), facets_(facets), smooth_(surface.mates.size()) {}

  Creases find(double crease_angle) && {
    smooth_by_angle(crease_angle);
    measure_depths();
    const std::vector<uint8_t> amid_curve = map_facets([&](uint32_t f) { return is_amid_curve(f); });
    std::vector<uint8_t> flat = map_facets([&](uint32_t f) {
      return amid_curve[f] == 0 && !any_bend(f, [&](uint32_t side) {
               return amid_curve[facet_beyond(side)] != 0 && may_curve_across(side);
             });
    });
    // A curve takes two facets at least: one alone between flat faces is a chamfer.
    flat = map_facets([&](uint32_t f) {
      return flat[f] != 0 || !any_bend(f, [&](uint32_t side) { return flat[facet_beyond(side)] == 0; });
    });
    crease_around(flat);
    return {std::move(smooth_), std::move(flat)};
  }

 private:
  uint32_t facet_beyond(uint32_t side) const { return facets_.of_side(surface_.mates[side]); }
  uint32_t shell_of(uint32_t facet) const { return shells_.of_triangle[facets_.triangles_of(facet)[0]]; }

  float bend(uint32_t side) const {
    return length(facets_.at_side(side).normal - facets_.list[facet_beyond(side)].normal);
  }

  /// The unit vector that leaves the facet squarely through this side, in its plane.
  Vec3d outwards(uint32_t side) const {
    return normalize(cross(surface_.along(side), to_double(facets_.at_side(side).normal)));
  }

  /// Whether `test(side)` holds for a smooth side that leads to another facet.
  template <typename Test>
  bool any_bend(uint32_t facet, const Test& test) const {
    for (const uint32_t t : facets_.triangles_of(facet)) {
      for (uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        if (smooth_[side] != 0 && facet_beyond(side) != facet && test(side)) return true;
      }
    }
    return false;
  }

  template <typename Visit>
  void for_each_bend(uint32_t facet, const Visit& visit) const {
    any_bend(facet, [&](uint32_t side) {
      visit(side);
      return false;
    });
  }

  template <typename Test>
  std::vector<uint8_t> map_facets(const Test& test) const {
    std::vector<uint8_t> result(facets_.list.size());
    parallel_for(result.size(), kChunk, [&](size_t f) { result[f] = test(static_cast<uint32_t>(f)); });
    return result;
  }

  void smooth_by_angle(double crease_angle) {
    std::vector<double> planar_excess(shells_.list.size());
    for (uint32_t f = 0; f < facets_.list.size(); ++f) {
      const double planar = facets_.triangles_of(f).size() > 1 ? 1 : 0;
      planar_excess[shell_of(f)] += facets_.list[f].area * (planar - kMaxPlanarShare);
    }
    const float limit = bend_of(crease_angle);
    const float free_form_limit = bend_of(2 * crease_angle);
    parallel_for(smooth_.size(), kChunk, [&](size_t i) {
      const auto side = static_cast<uint32_t>(i);
      const uint32_t mate = surface_.mates[side];
      if (mate == kNone || surface_.vertex(side) == surface_.vertex(mate)) return;
      if (facets_.at_side(side).area == 0 || facets_.at_side(mate).area == 0) return;
      const bool free_form = planar_excess[shells_.of_triangle[side / 3]] < 0;
      smooth_[side] = static_cast<uint8_t>(bend(side) < (free_form ? free_form_limit : limit));
    });
  }

  /// A facet's depth behind a side is that of a rectangle whose area is as widely spread.
  void measure_depths() {
    depths_.resize(smooth_.size());
    parallel_for(facets_.list.size(), kChunk, [&](size_t f) {
      const auto facet = static_cast<uint32_t>(f);
      const Vec3d origin = surface_.point(3 * facets_.triangles_of(f)[0]);
      double total = 0;
      Vec3d first_moment;
      std::array<Vec3d, 3> second_moments;
      for (const uint32_t t : facets_.triangles_of(f)) {
        const auto [a, b, c] = surface_.points(t);
        const double area = length(surface_.area_vector(t));
        total += area;
        // The midpoints of the sides integrate a quadratic exactly.
        for (const Vec3d sum : {a + b, b + c, c + a}) {
          const Vec3d p = sum * 0.5 - origin;
          const Vec3d weighted = p * (area / 3);
          first_moment += weighted;
          second_moments[0] += weighted * p.x;
          second_moments[1] += weighted * p.y;
          second_moments[2] += weighted * p.z;
        }
      }
      const double size = length(shells_.list[shell_of(facet)].bounds.size());
      for_each_bend(facet, [&](uint32_t side) {
        const Vec3d d = outwards(side);
        const Vec3d row = second_moments[0] * d.x + second_moments[1] * d.y + second_moments[2] * d.z;
        const double variance = dot(row, d) / total - square(dot(first_moment, d) / total);
        depths_[side] = static_cast<float>(safe_sqrt(12 * variance) / size);
      });
    });
  }

  /// Whether the side's facet could be one step of a curve, and the facet beyond it the next.
  bool may_curve_across(uint32_t side) const {
    return depths_[side] < kMaxDepthRatio * depths_[surface_.mates[side]] &&
           depths_[side] * bend(side) < kMaxDepthTimesBend;
  }

  /// Whether a curve could come in on one side of the facet and go on from another.
  bool is_amid_curve(uint32_t facet) const {
    if (facets_.triangles_of(facet).size() == 1) {
      // Nearly all triangles of a curved surface are alone in their plane, however uneven their sizes.
      int bends = 0;
      return any_bend(facet, [&](uint32_t side) {
        return depths_[side] * bend(side) < kMaxDepthTimesBend && ++bends == 2;
      });
    }
    Vec3d sum;
    return any_bend(facet, [&](uint32_t side) {
      if (!may_curve_across(side)) return false;
      const Vec3d direction = outwards(side);
      const bool opposed = dot(direction, sum) < -0.5 * length(sum);
      sum += direction;
      return opposed;
    });
  }

  /// Leaves a side of a flat face smooth only where a curve is tangent to it.
  void crease_around(std::span<const uint8_t> flat) {
    const std::vector<uint8_t> beside_flat = map_facets([&](uint32_t f) {
      return any_bend(f, [&](uint32_t side) { return flat[facet_beyond(side)] != 0; });
    });
    for (uint32_t facet = 0; facet < flat.size(); ++facet) {
      if (beside_flat[facet] == 0) continue;
      float step = 0;
      for_each_bend(facet, [&](uint32_t side) {
        if (flat[facet] == 0 && flat[facet_beyond(side)] == 0) step = std::max(step, bend(side));
      });
      for_each_bend(facet, [&](uint32_t side) {
        if (flat[facet_beyond(side)] == 0 || bend(side) < kMaxTangentSteps * step) return;
        smooth_[side] = smooth_[surface_.mates[side]] = 0;
      });
    }
  }

  const Surface& surface_;
  const Shells& shells_;
  const Facets& facets_;
  std::vector<uint8_t> smooth_;
  /// For each side with a smooth bend, how far its facet reaches behind it, as a share of the shell's size.
  std::vector<float> depths_;
};

}  // namespace

Creases find_creases(const Surface& surface, const Shells& shells, const Facets& facets,
                     double crease_angle) {
  return CreaseFinder(surface, shells, facets).find(crease_angle);
}

}  // namespace raywright
