#include "scene/normals.h"

#include <utility>

#include "base/huge_pages.h"
#include "base/parallel.h"
#include "math/unit_vector.h"

namespace raywright {
namespace {

constexpr size_t kNormalChunk = 4096;

/// Facets count in full down to this share of the longest at a vertex, so that holes cut in some strips of a
/// cylinder leave no streak. Shorter ones fade, so that a fillet does not bend the wall that it ends.
constexpr double kFullWeightLength = 0.3;
/// A vertex is the tip of a cone if its facets lean from their mean by more than this distance between unit
/// vectors (15 degrees), and by more than twice any step between them.
constexpr float kMinTipLean = 0.26F;
/// No normal leans from its facet by more than the angle of this cosine.
constexpr float kMinCosine = 0.3F;

class NormalFinder {
 public:
  NormalFinder(const Surface& surface, const Facets& facets, const Creases& creases)
      : surface_(surface),
        facets_(facets),
        creases_(creases),
        normals_(huge_page_vector<std::array<uint32_t, 3>>(surface.triangles.size())) {}

  std::vector<std::array<uint32_t, 3>> find() && {
    parallel_chunks(surface_.mates.size(), kNormalChunk, [&](size_t begin, size_t end) {
      std::vector<Wedge> wedges;
      for (auto corner = static_cast<uint32_t>(begin); corner < end; ++corner) {
        if (facets_.of_side(corner) == kNone) continue;
        if (const uint32_t start = start_of_fan_led_by(corner); start != kNone) shade_fan(start, wedges);
      }
    });
    parallel_for(facets_.list.size(), kNormalChunk, [&](size_t facet) {
      if (creases_.flat_facets[facet] == 0) shade_inner_corners(facet);
    });
    for (const auto [copy, original] : surface_.copies) {
      const Triangle& vertices = surface_.triangles[original];
      normals_[copy] = normals_[original];
      const auto shift = std::ranges::find(vertices, surface_.triangles[copy][0]) - vertices.begin();
      std::ranges::rotate(normals_[copy], normals_[copy].begin() + shift);
    }
    return std::move(normals_);
  }

 private:
  /// What one facet has of a fan: the corners at a vertex that no crease parts.
  struct Wedge {
    uint32_t facet, first_corner, last_corner;
    float quarter_turns = 0;
    /// Of the longer of its two edges.
    double length_squared = 0;
  };

  uint32_t& normal_at(uint32_t corner) { return normals_[corner / 3][corner % 3]; }

  uint32_t across(uint32_t side) const {
    return creases_.smooth_sides[side] != 0 ? surface_.mates[side] : kNone;
  }

  uint32_t corner_before(uint32_t corner) const { return across(previous_side(corner)); }

  uint32_t corner_after(uint32_t corner) const {
    const uint32_t mate = across(corner);
    return mate == kNone ? kNone : next_side(mate);
  }

  /// kNone unless `corner` is the least of its fan. Looking both ways at once keeps the work near linear for
  /// a fan of any size (Hirschberg and Sinclair 1980).
  uint32_t start_of_fan_led_by(uint32_t corner) const {
    uint32_t start = corner;
    uint32_t behind = corner_before(corner);
    uint32_t ahead = corner_after(corner);
    while (behind != kNone || ahead != kNone) {
      if (behind < corner || ahead < corner) return kNone;
      if (ahead == corner) return corner;
      if (ahead != kNone) ahead = corner_after(ahead);
      if (behind != kNone) {
        start = behind;
        behind = corner_before(behind);
      }
    }
    return start;
  }

  template <typename Visit>
  void for_each_in_fan(uint32_t start, const Visit& visit) const {
    uint32_t corner = start;
    do {
      visit(corner);
      corner = corner_after(corner);
    } while (corner != kNone && corner != start);
  }

  void measure(Wedge& wedge) const {
    const Vec3d from = surface_.along(wedge.last_corner);
    const Vec3d to = -surface_.along(previous_side(wedge.first_corner));
    wedge.length_squared = std::max(dot(from, from), dot(to, to));
    const double sine = dot(cross(from, to), to_double(facets_.list[wedge.facet].normal));
    const double cosine = dot(from, to);
    // Measured round a diamond, not a circle: within 5 degrees, and much quicker.
    const auto angle = static_cast<float>(1 - cosine / (std::abs(sine) + std::abs(cosine)));
    // Only a wedge of several triangles can pass half a turn; a sliver may be a little inside out.
    const bool reflex = sine < 0 && angle > 0.01F && wedge.first_corner != wedge.last_corner;
    wedge.quarter_turns = reflex ? 4 - angle : angle;
  }

  /// Of any length. Facets count by their angles at the vertex (Thuermer and Wuethrich 1998).
  Vec3f mean_normal(std::span<Wedge> wedges) const {
    const Facet* flat = nullptr;
    for (const Wedge& wedge : wedges) {
      const Facet& facet = facets_.list[wedge.facet];
      if (creases_.flat_facets[wedge.facet] != 0 && (flat == nullptr || facet.area > flat->area))
        flat = &facet;
    }
    if (flat != nullptr) return flat->normal;
    // Between two strips of a cylinder, the angles only tell how its end was cut.
    if (wedges.size() == 2)
      return facets_.list[wedges[0].facet].normal + facets_.list[wedges[1].facet].normal;

    double full = 0;
    for (Wedge& wedge : wedges) {
      measure(wedge);
      full = std::max(full, square(kFullWeightLength) * wedge.length_squared);
    }
    Vec3f sum;
    for (const Wedge& wedge : wedges) {
      const auto share = static_cast<float>(std::min(wedge.length_squared / full, 1.0));
      sum += facets_.list[wedge.facet].normal * (wedge.quarter_turns * share);
    }
    return sum;
  }

  bool is_tip(std::span<const Wedge> wedges, Vec3f mean) const {
    float lean = kInfinity;
    float step = 0;
    Vec3f last = facets_.list[wedges[0].facet].normal;
    for (const Wedge& wedge : wedges) {
      const Vec3f normal = facets_.list[wedge.facet].normal;
      lean = std::min(lean, length(normal - mean));
      if (lean < kMinTipLean) return false;
      step = std::max(step, length(normal - std::exchange(last, normal)));
    }
    return lean > 2 * step;
  }

  /// Leaves alone a fan that lies within one facet. `wedges` is scratch space.
  void shade_fan(uint32_t start, std::vector<Wedge>& wedges) {
    wedges.clear();
    for_each_in_fan(start, [&](uint32_t corner) {
      const uint32_t facet = facets_.of_side(corner);
      if (wedges.empty() || wedges.back().facet != facet) wedges.push_back({facet, corner, corner});
      wedges.back().last_corner = corner;
    });
    if (wedges.size() == 1) return;
    if (wedges.back().facet == wedges[0].facet && corner_after(wedges.back().last_corner) == start) {
      wedges[0].first_corner = wedges.back().first_corner;
      wedges.pop_back();
    }

    const Vec3f mean = normalize(mean_normal(wedges));
    const bool shared = is_finite(mean) && !is_tip(wedges, mean);
    const uint32_t packed = shared ? pack_unit_vector(mean) : kNoUnitVector;
    for_each_in_fan(start, [&](uint32_t corner) {
      if (creases_.flat_facets[facets_.of_side(corner)] != 0) return;
      const Vec3f own = facets_.at_side(corner).normal;
      normal_at(corner) = shared && dot(mean, own) > kMinCosine ? packed : pack_unit_vector(own);
    });
  }

  /// The longest side along which the facet bends smoothly, of those that run against `direction` if it is
  /// not zero; or kNone.
  uint32_t longest_bend(size_t facet, Vec3d direction) const {
    uint32_t best = kNone;
    double longest = 0;
    for (const uint32_t t : facets_.triangles_of(facet)) {
      for (uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        if (across(side) == kNone || facets_.of_side(across(side)) == facet) continue;
        const Vec3d along = surface_.along(side);
        if (length(along) <= longest || dot(along, direction) > -0.5 * length(along) * length(direction))
          continue;
        best = side;
        longest = length(along);
      }
    }
    return best;
  }

  /// How far `p` is from the line of a side, and the normal at the side's nearest point.
  std::pair<double, Vec3f> nearest_on(uint32_t side, Vec3d p) {
    const Vec3d along = surface_.along(side);
    const Vec3d offset = p - surface_.point(side);
    const double t = dot(offset, along) / dot(along, along);
    return {length(offset - along * t),
            mix(unpack_unit_vector(normal_at(side)), unpack_unit_vector(normal_at(next_side(side))),
                static_cast<float>(std::clamp(t, 0.0, 1.0)))};
  }

  /// Where another feature cuts into a strip of a cylinder or cone, it leaves vertices that touch no other
  /// strip. Those take the normal that the whole strip would have had there.
  void shade_inner_corners(size_t facet) {
    const std::span<const uint32_t> triangles = facets_.triangles_of(facet);
    const auto unfinished = [&](uint32_t t) { return std::ranges::count(normals_[t], kNoUnitVector) > 0; };
    if (std::ranges::none_of(triangles, unfinished)) return;
    const uint32_t left = longest_bend(facet, {});
    const uint32_t right = left == kNone ? kNone : longest_bend(facet, surface_.along(left));
    for (const uint32_t t : triangles) {
      for (uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        if (normal_at(corner) != kNoUnitVector) continue;
        Vec3f normal = facets_.list[facet].normal;
        if (right != kNone) {
          const auto [to_left, left_normal] = nearest_on(left, surface_.point(corner));
          const auto [to_right, right_normal] = nearest_on(right, surface_.point(corner));
          const double width = to_left + to_right;
          if (width > 0) normal = mix(left_normal, right_normal, static_cast<float>(to_left / width));
        }
        normal_at(corner) = pack_unit_vector(normal);
      }
    }
  }

  const Surface& surface_;
  const Facets& facets_;
  const Creases& creases_;
  std::vector<std::array<uint32_t, 3>> normals_;
};

}  // namespace

std::vector<std::array<uint32_t, 3>> corner_normals(const Surface& surface, const Facets& facets,
                                                    const Creases& creases) {
  if (std::ranges::count(creases.flat_facets, 0) == 0) return {};
  return NormalFinder(surface, facets, creases).find();
}

}  // namespace raywright
