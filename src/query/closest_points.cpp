#include "query/closest_points.h"

#include "base/error.h"
#include "compile/tessellate.h"
#include "kernel/shapes/triangle.h"

namespace raywright {
namespace {

/// From a point of a triangle, over the surface that it stands for, towards the point closest to a goal:
/// gradient descent with the step of Barzilai and Borwein (1988). Rays carry each step from the tangent plane
/// to the surface.
class Descent {
 public:
  static constexpr int kSteps = 6;

  /// The triangle lies within `tolerance` of the surface, and a hit within `rounding`.
  Descent(Vec3d goal, ClosestPoint& best, double triangle_size, double tolerance, double rounding)
      : goal_(goal),
        best_(&best),
        rounding_(rounding),
        longest_step_(triangle_size),
        lift_(4 * rounding),
        reach_(2 * lift_ + tolerance),
        aim_(best.point) {}

  /// The surface may lie above the aim or below.
  std::array<QueryRay, 2> rays() const {
    const Vec3d normal = to_double(best_->normal);
    const double reach = is_on_surface_ ? reach_ + longest_step_ : reach_;
    return {{{aim_ + normal * lift_, -normal, reach}, {aim_ - normal * lift_, normal, reach}}};
  }

  /// Takes the hits of those, and aims anew. False if there is no more to gain.
  bool advance(const QueryHit& down, const QueryHit& up) {
    const bool goes_down = std::abs(down.t - lift_) <= std::abs(up.t - lift_);
    const QueryHit& hit = goes_down ? down : up;
    const QueryRay ray = rays()[goes_down ? 0 : 1];
    const ClosestPoint trial{ray.origin + ray.direction * hit.t, hit.normal, hit.label};
    if (!is_on_surface_) {
      // On a sharp edge the rays may miss, or meet the face beside it.
      if (!hit.found() || std::abs(dot(hit.normal, best_->normal)) < 0.9F) return false;
      *best_ = trial;
      is_on_surface_ = true;
    } else if (hit.found() && length(trial.point - goal_) < length(best_->point - goal_) + rounding_) {
      const Vec3d moved = trial.point - best_->point;
      if (const double bend = dot(moved, slope_at(*best_) - slope_at(trial)); bend > 0)
        rate_ = dot(moved, moved) / bend;
      *best_ = trial;
    } else {
      rate_ /= 4;
    }
    const Vec3d slope = slope_at(*best_);
    rate_ = std::min(rate_, longest_step_ / length(slope));
    aim_ = best_->point + slope * rate_;
    return length(slope) * rate_ > rounding_;
  }

 private:
  /// The way to the goal, within the tangent plane.
  Vec3d slope_at(const ClosestPoint& place) const {
    const Vec3d way = goal_ - place.point, normal = to_double(place.normal);
    return way - normal * dot(way, normal);
  }

  Vec3d goal_;
  ClosestPoint* best_;
  double rounding_, longest_step_, lift_, reach_;
  Vec3d aim_;
  double rate_ = 1;
  bool is_on_surface_ = false;
};

void descend(const RayCaster& caster, std::vector<Descent> descents) {
  for (int step = 0; step <= Descent::kSteps && !descents.empty(); ++step) {
    std::vector<QueryRay> rays;
    for (const Descent& descent : descents) std::ranges::copy(descent.rays(), std::back_inserter(rays));
    const std::vector<QueryHit> hits = caster.cast_to_surfaces(rays);
    size_t going = 0;
    for (size_t i = 0; i < descents.size(); ++i) {
      if (descents[i].advance(hits[2 * i], hits[2 * i + 1])) descents[going++] = descents[i];
    }
    descents.erase(descents.begin() + static_cast<ptrdiff_t>(going), descents.end());
  }
}

/// A shape's triangles grow in number as their error shrinks, so thousands of shapes, such as hairs, get
/// coarser ones.
TessellationOptions fineness_for(const Node& root) {
  constexpr double kFinelyMeshed = 1000, kCoarsest = 1.0 / 32;
  double shapes = 0;
  for_each_placement(root, [&](const Placement& placement) {
    shapes += is_simple(*placement.shape) || std::holds_alternative<MeshPtr>(*placement.shape) ? 0 : 1;
  });
  TessellationOptions options;
  options.share = std::clamp(options.share * shapes / kFinelyMeshed, options.share, kCoarsest);
  return options;
}

double longest_edge(const Geometry& geometry, const Hit& hit) {
  const auto [a, b, c] = geometry.leaf(hit.leaf).corners_at(hit.lane);
  const Instance* instance = instance_of(geometry, hit);
  const auto placed = [&](Vec3f edge) {
    return length(instance != nullptr ? instance->to_world.vector(to_double(edge)) : to_double(edge));
  };
  return std::max({placed(b - a), placed(c - b), placed(a - c)});
}

}  // namespace

ClosestPoints::ClosestPoints(const RayCaster& caster) : caster_(caster) {
  const NodePtr& root = caster.labels().root();
  const TessellationOptions options = fineness_for(*root);
  const NodePtr meshes = tessellate(root, options);
  if (meshes != root) tessellated_ = compile({.root = meshes}, {}, kCompileForQueries);
  BoundsCache boxes;
  for_each_placement(*meshes, [&](const Placement& placement) {
    double& tolerance = tolerances_[std::get<MeshPtr>(*placement.shape).get()];
    tolerance =
        std::max(tolerance,
                 options.share * max_component(placement.to_world.bounds(boxes.of(*placement.shape)).size()));
  });
  if (triangles().world.bounds.empty()) throw Error("it has no surface for a point to be close to");
}

std::vector<ClosestPoint> ClosestPoints::find(std::span<const Vec3d> points) const {
  const World& world = triangles().world;
  const Geometry& geometry = world.geometry;
  std::vector<Vec3f> own(points.size());
  std::ranges::transform(points, own.begin(), [&](Vec3d point) { return to_float(point - world.origin); });
  std::vector<ClosestHit> hits(points.size());
  best_traversal().closest(geometry, own, hits);

  std::vector<ClosestPoint> found(points.size());
  std::vector<Descent> descents;
  for (size_t i = 0; i < points.size(); ++i) {
    const auto& [hit, offset] = hits[i];
    if (!hit.found()) throw Error("a point is too far from the scene for single precision");
    const uint32_t number = part_of(geometry, hit), triangle = geometry.leaf(hit.leaf).triangle[hit.lane];
    const Part& part = world.parts[number];
    const WorldMaterial& material = world.materials[world.material_slots[part.slot_of(triangle)]];
    found[i] = {world.origin + to_double(own[i]) + to_double(offset), plane_normal(geometry, hit),
                caster_.labels().of(triangles(), material, number, triangle)};
    const bool is_own_surface =
        part.exact != nullptr ? part.exact->surface_of[triangle] == kNone : found[i].label.face != kNone;
    if (is_own_surface) continue;
    const double edge = longest_edge(geometry, hit);
    const double size = max_component(abs(found[i].point - caster_.compiled().world.origin)) + edge;
    descents.emplace_back(points[i], found[i], edge, tolerances_.at(triangles().part_meshes[number]),
                          rounding_error<float>(4) * size);
  }
  descend(caster_, std::move(descents));
  return found;
}

}  // namespace raywright
