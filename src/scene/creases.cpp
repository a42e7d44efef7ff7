#include "scene/creases.h"

#include "base/huge_pages.h"
#include "base/parallel.h"

// A bend is the distance between two facets' unit normals: nearly the angle between them, in radians. A curve
// shows as a run of like bends between facets of like depth, and a bend that is part of no such run is a
// crease.

namespace raywright {
namespace {

constexpr size_t kFacetChunk = 4096;

/// A shell is free-form if less than this share of its area is in polygons and long thin triangles.
constexpr double kMaxMachinedShare = 0.25;
/// A larger polygon, such as the base that a scan was given to stand on, is judged like those of machined
/// parts.
constexpr float kMaxFreeFormArea = 1e-3F;
/// How many times the crease angle a free-form shell may bend. By default it stops short of a right angle.
constexpr double kFreeFormFactor = 2.4;
/// A triangle is thin if it is this many times longer than wide.
constexpr double kThinRatio = 6;
/// How many times greater than the next facet's these may be, within one curve.
constexpr float kMaxBendRatio = 3;
constexpr float kMaxDepthRatio = 2.2F;
constexpr float kMaxAreaRatio = 8;
/// A curve leaves a tangent face by at most one of its own steps; this allows for uneven ones.
constexpr float kMaxTangentRatio = 1.25F;
/// Between two curved facets, a bend below this (6 degrees) is never a crease.
constexpr float kSlightBend = 0.1F;
/// A facet's depth times its bend is eight times its gap from the curve that it would stand for. Beyond this
/// share of the shell's size, nobody meant a curve. A cylinder of twelve sides stays below it.
constexpr float kMaxDepthTimesBend = 0.14F;
/// The same, where there is no run to show a curve.
constexpr float kMaxLoftDepthTimesBend = 0.002F;
/// Only so many of a facet's longest sides are searched for a run, which keeps the time linear.
constexpr size_t kSidesSearched = 12;

float bend_of(double degrees) {
  return static_cast<float>(2 * std::sin(radians(std::min(degrees, 180.0)) / 2));
}

/// How a facet's area is spread over its plane.
class Spread {
 public:
  Spread(const Surface& surface, std::span<const uint32_t> triangles) {
    const Vec3d origin = surface.point(3 * triangles[0]);
    for (const uint32_t t : triangles) {
      const auto [a, b, c] = surface.points(t);
      const double area = length(surface.area_vector(t));
      area_ += area;
      // The midpoints of the sides integrate a quadratic exactly.
      for (const Vec3d sum : {a + b, b + c, c + a}) {
        const Vec3d p = sum * 0.5 - origin;
        const Vec3d weighted = p * (area / 3);
        first_moment_ += weighted;
        second_moments_[0] += weighted * p.x;
        second_moments_[1] += weighted * p.y;
        second_moments_[2] += weighted * p.z;
      }
    }
  }

  /// The depth, along a unit vector, of a rectangle that is as widely spread.
  double depth(Vec3d d) const {
    const Vec3d row = second_moments_[0] * d.x + second_moments_[1] * d.y + second_moments_[2] * d.z;
    return safe_sqrt(12 * (dot(row, d) / area_ - square(dot(first_moment_, d) / area_)));
  }

 private:
  double area_ = 0;
  Vec3d first_moment_;
  std::array<Vec3d, 3> second_moments_;
};

class CreaseFinder {
 public:
  CreaseFinder(const Surface& surface, const Shells& shells, const Facets& facets, double crease_angle)
      : surface_(surface),
        shells_(shells),
        facets_(facets),
        limit_(bend_of(crease_angle)),
        free_form_limit_(bend_of(kFreeFormFactor * crease_angle)),
        fits_(huge_page_vector<Fit>(surface.mates.size())),
        depths_(huge_page_vector<float>(surface.mates.size())) {}

  Creases find() && {
    find_free_form_shells();
    parallel_chunks(facets_.list.size(), kFacetChunk, [&](size_t begin, size_t end) {
      std::vector<Bend> bends;
      for (auto facet = static_cast<uint32_t>(begin); facet < end; ++facet) judge_sides(facet, bends);
    });
    const std::vector<uint8_t> amid_curve = map_facets([&](uint32_t facet) {
      if (is_free_form(facet)) return true;
      return any_side(facet, [&](uint32_t side) {
        return bends_like_loft(side) || (joins_run(side) && joins_run(surface_.mates[side]));
      });
    });
    Creases result;
    result.flat_facets = map_facets([&](uint32_t facet) {
      return !any_side(facet, [&](uint32_t side) {
        return amid_curve[facet] != 0 || (amid_curve[facet_beyond(side)] != 0 && joins_run(side));
      });
    });
    result.smooth_sides = huge_page_vector<uint8_t>(fits_.size());
    parallel_for(fits_.size(), 3 * kFacetChunk, [&](size_t side) {
      result.smooth_sides[side] = is_smooth(static_cast<uint32_t>(side), result.flat_facets) ? 1 : 0;
    });
    return result;
  }

 private:
  /// How the bend at a side compares with those across its own facet.
  enum class Fit : uint8_t {
    kSharp,    ///< past the crease angle, or a border
    kInside,   ///< the same facet lies beyond
    kAlone,    ///< much the greatest
    kInRun,    ///< could be the next step of a curve
    kTangent,  ///< could also be the last, before a flat face
  };

  struct Bend {
    uint32_t side;
    float size;
    double length = 0;
    /// The unit vector that leaves the facet squarely through the side.
    Vec3d outwards{};
  };

  uint32_t facet_beyond(uint32_t side) const { return facets_.of_side(surface_.mates[side]); }
  uint32_t shell_of(uint32_t facet) const { return shells_.of_triangle[facets_.triangles_of(facet)[0]]; }

  float bend_at(uint32_t side) const {
    return length(facets_.at_side(side).normal - facets_.list[facet_beyond(side)].normal);
  }

  /// Whether `test(side)` holds for a side where the facet bends by less than the crease angle.
  template <typename Test>
  bool any_side(uint32_t facet, const Test& test) const {
    for (const uint32_t t : facets_.triangles_of(facet)) {
      for (uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        if (fits_[side] >= Fit::kAlone && test(side)) return true;
      }
    }
    return false;
  }

  template <typename Test>
  std::vector<uint8_t> map_facets(const Test& test) const {
    std::vector<uint8_t> result(facets_.list.size());
    parallel_for(result.size(), kFacetChunk, [&](size_t f) { result[f] = test(static_cast<uint32_t>(f)); });
    return result;
  }

  /// Whether a facet is like those of scans: one stout triangle, with a gentle bend on some side.
  bool looks_scanned(uint32_t facet) const {
    if (facets_.triangles_of(facet).size() > 1) return false;
    const uint32_t t = facets_.triangles_of(facet)[0];
    const auto gentle = [&](uint32_t side) {
      return surface_.mates[side] != kNone && bend_at(side) < limit_;
    };
    return surface_.longest_side_squared(t) < 2 * kThinRatio * length(surface_.area_vector(t)) &&
           (gentle(3 * t) || gentle(3 * t + 1) || gentle(3 * t + 2));
  }

  void find_free_form_shells() {
    const std::vector<uint8_t> scanned = map_facets([&](uint32_t facet) { return looks_scanned(facet); });
    machined_excess_.resize(shells_.list.size());
    for (uint32_t f = 0; f < scanned.size(); ++f) {
      machined_excess_[shell_of(f)] += facets_.list[f].area * (1 - scanned[f] - kMaxMachinedShare);
    }
  }

  bool is_free_form(uint32_t facet) const {
    if (machined_excess_[shell_of(facet)] >= 0) return false;
    return facets_.triangles_of(facet).size() <= 2 || facets_.list[facet].area < kMaxFreeFormArea;
  }

  /// Lists the bends that are not sharp, and settles the facet's other sides.
  void find_bends(uint32_t facet, std::vector<Bend>& bends) {
    bends.clear();
    for (const uint32_t t : facets_.triangles_of(facet)) {
      for (uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        const uint32_t mate = surface_.mates[side];
        if (mate == kNone || surface_.vertex(side) == surface_.vertex(mate)) continue;
        const uint32_t beyond = facets_.of_side(mate);
        if (facets_.list[facet].area == 0 || facets_.list[beyond].area == 0) continue;
        const float size = bend_at(side);
        if (beyond == facet) {
          fits_[side] = Fit::kInside;
        } else if (size < limit_ ||
                   (size < free_form_limit_ && is_free_form(facet) && is_free_form(beyond))) {
          bends.push_back({.side = side, .size = size});
        }
      }
    }
  }

  /// Sets the fit and the depth of each of the facet's sides. `bends` is scratch space.
  void judge_sides(uint32_t facet, std::vector<Bend>& bends) {
    find_bends(facet, bends);
    if (is_free_form(facet)) {
      for (const Bend& bend : bends) fits_[bend.side] = Fit::kTangent;
      return;
    }
    if (bends.empty()) return;
    for (Bend& bend : bends) {
      const Vec3d along = surface_.along(bend.side);
      bend.length = length(along);
      bend.outwards = cross(along, to_double(facets_.list[facet].normal)) * (1 / bend.length);
    }
    if (bends.size() > kSidesSearched) {
      std::ranges::nth_element(bends, bends.begin() + kSidesSearched, std::greater(), &Bend::length);
    }
    const auto longest = std::span(bends).first(std::min(bends.size(), kSidesSearched));
    const bool triangle = facets_.triangles_of(facet).size() == 1;
    const Spread spread(surface_, facets_.triangles_of(facet));
    const double shell_size = length(shells_.list[shell_of(facet)].bounds.size());
    for (const Bend& bend : bends) {
      depths_[bend.side] = static_cast<float>(spread.depth(bend.outwards) / shell_size);
      fits_[bend.side] = fit_of(bend, longest, triangle);
    }
  }

  /// A triangle has no opposite sides, and may be half of a warped quadrilateral whose other half has the
  /// run.
  static Fit fit_of(const Bend& bend, std::span<const Bend> others, bool triangle) {
    double onward = 0;
    for (const Bend& other : others) {
      if (other.side == bend.side) continue;
      onward = std::max(onward, other.size * (triangle ? 1 : -dot(other.outwards, bend.outwards)));
    }
    if (bend.size < kMaxTangentRatio * onward) return Fit::kTangent;
    return bend.size < kMaxBendRatio * onward || (triangle && others.size() > 1) ? Fit::kInRun : Fit::kAlone;
  }

  /// Whether the side's facet could be the next step of a curve that comes through the facet beyond.
  bool joins_run(uint32_t side) const {
    const uint32_t mate = surface_.mates[side];
    if (fits_[mate] < Fit::kInRun || depths_[side] * bend_at(side) > kMaxDepthTimesBend) return false;
    return depths_[side] < kMaxDepthRatio * depths_[mate] &&
           facets_.at_side(side).area < kMaxAreaRatio * facets_.at_side(mate).area;
  }

  /// Hulls and lofts are made of triangles and thin strips that bend slightly, but in no regular run.
  bool bends_like_loft(uint32_t side) const {
    const float area = facets_.at_side(side).area;
    if (bend_at(side) > kSlightBend || area > kMaxAreaRatio * facets_.list[facet_beyond(side)].area)
      return false;
    return facets_.triangles_of(facets_.of_side(side)).size() == 1 ||
           (area > kThinRatio / 2 * square(depths_[side]) &&
            depths_[side] * bend_at(side) < kMaxLoftDepthTimesBend);
  }

  bool is_smooth(uint32_t side, std::span<const uint8_t> flat) const {
    if (fits_[side] <= Fit::kInside) return fits_[side] == Fit::kInside;
    const uint32_t mate = surface_.mates[side];
    const bool flat_here = flat[facets_.of_side(side)] != 0;
    const bool flat_beyond = flat[facets_.of_side(mate)] != 0;
    if (flat_here && flat_beyond) return false;
    if (flat_here || flat_beyond) return fits_[flat_here ? mate : side] == Fit::kTangent;
    return std::max(fits_[side], fits_[mate]) >= Fit::kInRun || bend_at(side) < kSlightBend;
  }

  const Surface& surface_;
  const Shells& shells_;
  const Facets& facets_;
  float limit_, free_form_limit_;
  /// For each shell; negative if it is free-form.
  std::vector<double> machined_excess_;
  std::vector<Fit> fits_;
  /// For each side with a bend, how far its facet reaches behind it, as a share of the shell's size.
  std::vector<float> depths_;
};

}  // namespace

Creases find_creases(const Surface& surface, const Shells& shells, const Facets& facets,
                     double crease_angle) {
  return CreaseFinder(surface, shells, facets, crease_angle).find();
}

}  // namespace raywright
