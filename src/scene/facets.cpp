#include "scene/facets.h"

#include "base/huge_pages.h"
#include "base/parallel.h"

namespace raywright {
namespace {

constexpr size_t kFindingChunk = 8192;

/// How far rounding may have moved a vertex, as a share of its shell's size. Text often has only six digits.
constexpr double kRounding = 1e-5;
/// No triangle may leave its facet by more than this share of its length, or fine meshes would lose their
/// curves.
constexpr double kMaxSlope = 2e-3;
/// A triangle has a normal to trust if it is this many times wider than its tolerance.
constexpr double kTrustedWidth = 20;

class FacetFinder {
 public:
  FacetFinder(const Surface& surface, const Shells& shells) : surface_(surface), shells_(shells) {
    for (const Shell& shell : shells.list) sizes_.push_back(length(shell.bounds.size()));
    facets_.of_triangle = huge_page_vector(surface.triangles.size(), kNone);
    reserve_to_fill(facets_.triangles, surface.triangles.size());
    reserve_in_huge_pages(facets_.starts, surface.triangles.size() + 1);
    facets_.starts.push_back(0);
  }

  /// Facets must grow one at a time, so all the geometry that can be is worked out before or after that.
  Facets find() && {
    slivers_ = map_triangles([&](uint32_t t) { return is_sliver(t); });
    const std::vector<uint8_t> may_spread = map_triangles([&](uint32_t t) { return could_spread(t); });
    // Slivers found a facet only if no other has taken them in.
    for (const bool slivers_too : {false, true}) {
      for (uint32_t t = 0; t < surface_.triangle_count(); ++t) {
        if (facets_.of_triangle[t] != kNone || shells_.of_triangle[t] == kNone) continue;
        if (!slivers_too && slivers_[t] != 0) continue;
        take(t);
        if (may_spread[t] != 0) spread_from(t);
        facets_.starts.push_back(static_cast<uint32_t>(facets_.triangles.size()));
      }
    }
    facets_.list = huge_page_vector<Facet>(facets_.starts.size() - 1);
    parallel_for(facets_.list.size(), kFindingChunk,
                 [&](size_t f) { facets_.list[f] = measure(facets_.triangles_of(f)); });
    return std::move(facets_);
  }

 private:
  /// 0 for those that are left out.
  template <typename Test>
  std::vector<uint8_t> map_triangles(const Test& test) const {
    std::vector<uint8_t> result(surface_.triangles.size());
    parallel_for(result.size(), kFindingChunk, [&](size_t t) {
      result[t] = shells_.of_triangle[t] != kNone && test(static_cast<uint32_t>(t));
    });
    return result;
  }

  double size_of_shell(uint32_t triangle) const { return sizes_[shells_.of_triangle[triangle]]; }

  double tolerance_squared(uint32_t triangle, double length_squared) const {
    return std::min(square(kRounding * size_of_shell(triangle)), square(kMaxSlope) * length_squared);
  }

  bool is_sliver(uint32_t triangle) const {
    const auto [a, b, c] = surface_.points(triangle);
    const Vec3d normal = cross(b - a, c - a);
    const double longest = surface_.longest_side_squared(triangle);
    return dot(normal, normal) < square(kTrustedWidth) * tolerance_squared(triangle, longest) * longest;
  }

  /// `normal` may have any length.
  bool lies_in_plane(uint32_t triangle, Vec3d normal) const {
    const auto [a, b, c] = surface_.points(triangle);
    const auto [low, high] = std::minmax({0.0, dot(normal, b - a), dot(normal, c - a)});
    const double tolerance = tolerance_squared(triangle, surface_.longest_side_squared(triangle));
    return square(high - low) < tolerance * dot(normal, normal) &&
           (dot(normal, cross(b - a, c - a)) > 0 || slivers_[triangle] != 0);
  }

  /// Whether a facet that this triangle founded could take in a neighbour. Of those before it, only slivers
  /// may still be free by then.
  bool could_spread(uint32_t seed) const {
    const Vec3d normal = surface_.area_vector(seed);
    return std::ranges::any_of(std::span(surface_.mates).subspan(size_t{3} * seed, 3), [&](uint32_t mate) {
      return mate != kNone && (mate / 3 > seed || slivers_[mate / 3] != 0) && lies_in_plane(mate / 3, normal);
    });
  }

  /// Into the facet that is growing.
  void take(uint32_t triangle) {
    facets_.of_triangle[triangle] = static_cast<uint32_t>(facets_.starts.size() - 1);
    facets_.triangles.push_back(triangle);
  }

  void spread_from(uint32_t seed) {
    Vec3d sum = surface_.area_vector(seed);
    for (size_t i = facets_.starts.back(); i < facets_.triangles.size(); ++i) {
      const uint32_t t = facets_.triangles[i];
      for (uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        const uint32_t mate = surface_.mates[side];
        if (mate == kNone || facets_.of_side(mate) != kNone || !lies_in_plane(mate / 3, sum)) continue;
        take(mate / 3);
        sum += surface_.area_vector(mate / 3);
      }
    }
  }

  Facet measure(std::span<const uint32_t> triangles) const {
    Vec3d sum;
    for (const uint32_t t : triangles) sum += surface_.area_vector(t);
    const double area = length(sum);
    return {.normal = area > 0 ? to_float(sum * (1 / area)) : Vec3f{},
            .area = static_cast<float>(area / square(size_of_shell(triangles[0])))};
  }

  const Surface& surface_;
  const Shells& shells_;
  std::vector<double> sizes_;
  std::vector<uint8_t> slivers_;
  Facets facets_;
};

}  // namespace

Facets find_facets(const Surface& surface, const Shells& shells) {
  return FacetFinder(surface, shells).find();
}

}  // namespace raywright
