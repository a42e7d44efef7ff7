#include "job/survey.h"

#include <bit>
#include <numeric>

#include "base/parallel.h"
#include "compile/compile.h"
#include "compile/subdivision/refine.h"
#include "job/measure.h"
#include "math/sobol.h"
#include "render/tracer.h"
#include "scene/extent.h"
#include "scene/inventory.h"
#include "scene/placement.h"
#include "scene/solid.h"

namespace raywright {
namespace {

/// Where a grid of rays from each side of a box first meets the world.
std::vector<Vec3d> points_seen(const World& world, const Bounds3d& box) {
  constexpr int kGrid = 128;
  TraceContext tracing(world);
  std::array<std::vector<Vec3d>, 6> sides;
  parallel_for(sides.size(), 1, [&](size_t side) {
    const int axis = static_cast<int>(side / 2);
    Vec3d direction;
    direction[axis] = (side % 2 == 0 ? 1 : -1) * max_component(box.size());
    std::vector<Ray> rays;
    for (int i = 0; i < kGrid * kGrid; ++i) {
      const Vec2f u = Sampler(side, i, 0).pair(0);
      Vec3d share = Vec3d::all(0.5);
      share[(axis + 1) % 3] = u.x;
      share[(axis + 2) % 3] = u.y;
      rays.push_back({to_float(box.lower + box.size() * share - direction - world.origin), kInfinity,
                      to_float(direction)});
    }
    Tracer tracer(tracing);
    const std::span<const Hit> hits = tracer.nearest(rays);
    for (size_t i = 0; i < rays.size(); ++i) {
      if (hits[i].found())
        sides[side].push_back(world.origin + to_double(rays[i].origin) +
                              to_double(rays[i].direction) * hits[i].t);
    }
  });
  std::vector<Vec3d> points;
  for (const std::vector<Vec3d>& side : sides) points.insert(points.end(), side.begin(), side.end());
  return points;
}

/// Cauchy and Crofton: random lines through a sphere cross a surface inside it in proportion to its area.
double traced_area(const World& world, const Bounds3d& box, uint32_t lines) {
  TraceContext tracing(world);
  const double radius = 0.51 * length(box.size());
  std::vector<size_t> crossings(lines / 1024);
  parallel_chunks(lines, 1024, [&](size_t begin, size_t end) {
    std::vector<Ray> rays;
    for (auto i = static_cast<uint32_t>(begin); i < end; ++i) {
      const Frame<float> axes = Frame<float>::around(sample_cap(Sampler(0, i, 0).pair(0), 2));
      const Vec2f across = sample_disk(Sampler(0, i, 0).pair(1));
      rays.push_back({to_float(box.center() - world.origin +
                               to_double(axes.to_world({across.x, across.y, -1})) * radius),
                      kInfinity, axes.z});
    }
    Tracer tracer(tracing);
    while (!rays.empty()) {
      const std::span<const Hit> hits = tracer.nearest(rays);
      std::vector<Ray> onwards;
      for (size_t i = 0; i < rays.size(); ++i) {
        if (hits[i].found())
          onwards.push_back(tracer.surface(rays[i], hits[i]).ray_through(rays[i].direction));
      }
      crossings[begin / 1024] += onwards.size();
      rays = std::move(onwards);
    }
  });
  return 2 * std::numbers::pi * square(radius) *
         static_cast<double>(std::reduce(crossings.begin(), crossings.end())) / lines;
}

/// Of the shapes that are not meshes. Each is measured alone; of many, a fair sample by the size of their
/// boxes.
double area_of_shapes(const Scene& scene, size_t count) {
  constexpr uint32_t kAllLines = 1 << 18;
  constexpr size_t kMostShapes = 128;
  BoundsCache boxes;
  const auto for_each_shape = [&](const auto& visit) {
    for_each_placement(*scene.root, [&](const Placement& placement) {
      const Bounds3d box = std::holds_alternative<MeshPtr>(*placement.shape)
                               ? Bounds3d{}
                               : boxes.of(*placement.shape, placement.to_world);
      if (!box.empty()) visit(placement, box, count > kMostShapes ? dot(box.size(), box.size()) : 1);
    });
  };
  double total = 0;
  for_each_shape([&](const Placement&, const Bounds3d&, double weight) { total += weight; });
  const double step = count > kMostShapes ? total / kMostShapes : 1;
  const auto lines = static_cast<uint32_t>(kAllLines / std::bit_ceil(std::min(count, kMostShapes)));
  double area = 0;
  double passed = 0;
  for_each_shape([&](const Placement& placement, const Bounds3d& box, double weight) {
    const double picks = std::round((passed + weight) / step) - std::round(passed / step);
    passed += weight;
    if (!(picks > 0)) return;
    const CompiledWorld alone = compile(
        {.root = std::make_shared<Node>(Node{.transform = placement.to_world, .shape = *placement.shape})});
    area += traced_area(alone.world, box, lines) * picks * step / weight;
  });
  return area;
}

}  // namespace

std::vector<Vec3d> surface_points(const Shape& shape) {
  if (const auto* surface = std::get_if<Shared<Subdivision>>(&shape)) {
    Subdivision coarse = **surface;
    if (coarse.levels > 3) coarse.levels.reset();
    return refine(coarse, 1e-3).positions;
  }
  const CompiledWorld compiled = compile({.root = std::make_shared<Node>(Node{.shape = shape})});
  const Bounds3d box = BoundsCache().of(shape);
  std::vector<Vec3d> points = points_seen(compiled.world, box);
  // A shape may take up little of its box. A second look, closer in, finds its edges as well as if it filled
  // it.
  Bounds3d closer;
  for (const Vec3d point : points) closer.extend(point);
  if (!closer.empty() && min_component(closer.size() / box.size()) < 0.5) {
    const Vec3d margin = box.size() / 32;
    const std::vector<Vec3d> more =
        points_seen(compiled.world, overlap(box, {closer.lower - margin, closer.upper + margin}));
    points.insert(points.end(), more.begin(), more.end());
  }
  return points;
}

Statistics survey(const Scene& scene) {
  constexpr double kVolumeError = 1e-3;
  Statistics facts = statistics(scene);
  facts.triangles = triangles_in_file(scene);
  if (facts.other_shapes == 0) return facts;
  facts.bounds = Outline(scene.root, surface_points).bounds();
  facts.area += area_of_shapes(scene, facts.other_shapes);
  SolidCheck check;
  for_each_placement(*scene.root, [&](const Placement& placement) {
    facts.closed = facts.closed && !check.fault_of(*placement.shape);
  });
  facts.volume = facts.closed ? std::optional(measure(scene, {}, kVolumeError).volume) : std::nullopt;
  return facts;
}

}  // namespace raywright
