#include "scene/facets.h"

namespace raywright {
namespace {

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
    facets_.of_triangle.assign(surface.triangles.size(), kNone);
    facets_.list.reserve(surface.triangles.size());
    facets_.triangles.reserve(surface.triangles.size());
    facets_.starts.reserve(surface.triangles.size() + 1);
    facets_.starts.push_back(0);
  }

  Facets find() && {
    // Slivers found a facet only if no other has taken them in.
    for (const bool slivers_too : {false, true}) {
      for (uint32_t t = 0; t < surface_.triangle_count(); ++t) {
        if (facets_.of_triangle[t] != kNone || shells_.of_triangle[t] == kNone) continue;
        if (slivers_too || !is_sliver(t)) grow(t);
      }
    }
    return std::move(facets_);
  }

 private:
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
           (dot(normal, cross(b - a, c - a)) > 0 || is_sliver(triangle));
  }

  void grow(uint32_t seed) {
    const auto index = static_cast<uint32_t>(facets_.list.size());
    Vec3d sum;
    const auto take = [&](uint32_t triangle) {
      facets_.of_triangle[triangle] = index;
      facets_.triangles.push_back(triangle);
      sum += surface_.area_vector(triangle);
    };
    take(seed);
    for (size_t i = facets_.starts.back(); i < facets_.triangles.size(); ++i) {
      const uint32_t t = facets_.triangles[i];
      for (uint32_t side = 3 * t; side < 3 * t + 3; ++side) {
        const uint32_t mate = surface_.mates[side];
        if (mate != kNone && facets_.of_side(mate) == kNone && lies_in_plane(mate / 3, sum)) take(mate / 3);
      }
    }
    const double area = length(sum);
    facets_.list.push_back({.normal = area > 0 ? to_float(sum * (1 / area)) : Vec3f{},
                            .area = static_cast<float>(area / square(size_of_shell(seed)))});
    facets_.starts.push_back(static_cast<uint32_t>(facets_.triangles.size()));
  }

  const Surface& surface_;
  const Shells& shells_;
  std::vector<double> sizes_;
  Facets facets_;
};

}  // namespace

Facets find_facets(const Surface& surface, const Shells& shells) {
  return FacetFinder(surface, shells).find();
}

}  // namespace raywright
