#include "scene/brep/body.h"

#include <map>

#include "scene/brep/domain.h"

namespace raywright::brep {
namespace {

/// The curve along which one parameter has this value.
SplineCurve curve_across(const SplineSurface& surface, int axis, double value) {
  const Basis &fixed = surface.bases[axis], &along = surface.bases[1 - axis];
  SplineCurve curve{
      along.degree, {along.knots.begin(), along.knots.end()}, std::vector<Control>(along.count())};
  Basis::Functions functions;
  fixed.evaluate(value, functions);
  const size_t row = surface.bases[1].count();
  for (size_t i = 0; i < curve.controls.size(); ++i) {
    for (int k = 0; k <= fixed.degree; ++k) {
      const size_t j = functions.first + k;
      curve.controls[i].add(surface.controls[axis == 0 ? j * row + i : i * row + j], functions.values[k]);
    }
  }
  return curve;
}

/// Finds the vertices and edges that patches have in common.
class PatchJoiner {
 public:
  PatchJoiner(Body& body, double size) : body_(body), unit_(0x1p-30 * size) {}

  /// The side where one parameter is lowest or highest.
  EdgeUse side_of(const SplineSurface& surface, int axis, bool is_highest) {
    std::array<Uv, 2> places{surface.lowest, surface.highest};
    places[0][axis] = places[1][axis] = places[is_highest ? 1 : 0][axis];
    Edge edge{curve_across(surface, axis, places[0][axis]), {places[0][1 - axis], places[1][1 - axis]}, {}};
    const auto point = [&](double share) {
      return jet_at(edge.curve, mix(edge.ends[0], edge.ends[1], share)).point;
    };
    edge.vertices = {vertex_at(point(0)), vertex_at(point(1))};
    // A few points tell a side, as sides that meet are mostly made from the same controls.
    std::array<Cell, 5> key;
    for (size_t i = 0; i < key.size(); ++i)
      key[i] = cell_of(point(static_cast<double>(i) / (key.size() - 1)));
    const int sense = (axis == 0) == is_highest ? 1 : -1;
    if (const auto same = edges_.find(key); same != edges_.end()) return {same->second, sense, places};
    if (const auto turned = edges_.find({key[4], key[3], key[2], key[1], key[0]}); turned != edges_.end())
      return {turned->second, -sense, std::array{places[1], places[0]}};
    const auto number = edges_[key] = static_cast<uint32_t>(body_.edges.size());
    body_.edges.push_back(std::move(edge));
    return {number, sense, places};
  }

 private:
  using Cell = std::array<double, 3>;

  Cell cell_of(Vec3d point) const {
    return {std::round(point.x / unit_), std::round(point.y / unit_), std::round(point.z / unit_)};
  }

  uint32_t vertex_at(Vec3d point) {
    const auto [entry, is_new] = vertices_.try_emplace(cell_of(point), body_.vertices.size());
    if (is_new) body_.vertices.push_back(point);
    return entry->second;
  }

  Body& body_;
  double unit_;
  std::map<Cell, uint32_t> vertices_;
  std::map<std::array<Cell, 5>, uint32_t> edges_;
};

}  // namespace

SplineSurface Body::keep(SplineNet net) {
  SplineNet& kept = nets.emplace_back(std::move(net));
  SplineSurface surface{.bases = {}, .controls = kept.controls, .highest = {1, 1}};
  for (int axis = 0; axis < 2; ++axis) {
    const Basis& basis = surface.bases[axis] = {kept.degrees[axis], kept.knots[axis]};
    const double first = basis.first(), span = basis.last() - first;
    for (double& knot : kept.knots[axis]) knot = (knot - first) / span;
  }
  const std::array<Range, 2> ranges = domain_of(surface);
  for (int axis = 0; axis < 2; ++axis) surface.bases[axis].wraps = ranges[axis].is_periodic;
  return surface;
}

void Body::mend_loops() {
  std::vector<int> balances(edges.size()), uses(edges.size());
  for (const Face& face : faces) {
    for (const EdgeUse& use : face.edges) {
      balances[use.edge] += face.is_reversed ? -use.sense : use.sense;
      uses[use.edge] += std::abs(use.sense);
    }
  }
  for (Face& face : faces) {
    const auto count_with = [&](int balance) {
      return std::ranges::count_if(face.edges, [&](const EdgeUse& use) {
        return uses[use.edge] == 2 && std::abs(balances[use.edge]) == balance;
      });
    };
    // With a single neighbour, either may be the wrong one.
    if (count_with(0) > 0 || count_with(2) < 2) continue;
    for (EdgeUse& use : face.edges) use.sense = -use.sense;
  }
}

void Body::add_patches(std::span<const Face> patches) {
  Bounds3d box;
  for (const Face& patch : patches) {
    for (const Control& control : std::get<SplineSurface>(surfaces[patch.surface]).controls)
      box.extend(control.point());
  }
  PatchJoiner joiner(*this, std::max(length(box.size()), std::numeric_limits<double>::min()));
  for (Face patch : patches) {
    for (int side = 0; side < 4; ++side)
      patch.edges.push_back(
          joiner.side_of(std::get<SplineSurface>(surfaces[patch.surface]), side % 2, side >= 2));
    faces.push_back(std::move(patch));
  }
}

}  // namespace raywright::brep
