#include "query/survey.h"

#include <bit>
#include <numeric>

#include "base/parallel.h"
#include "compile/compile.h"
#include "math/sobol.h"
#include "query/measure.h"
#include "query/surface_sampler.h"
#include "render/tracer.h"
#include "scene/extent.h"
#include "scene/inventory.h"
#include "scene/placement.h"
#include "scene/solid.h"

namespace raywright {
namespace {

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

Statistics survey(const Scene& scene) {
  Statistics facts = statistics(scene);
  facts.triangles = triangles_in_file(scene);
  if (facts.other_shapes == 0) return facts;
  facts.bounds = Outline(scene.root, SurfaceSampler()).bounds();
  facts.area += area_of_shapes(scene, facts.other_shapes);
  SolidCheck check;
  for_each_placement(*scene.root, [&](const Placement& placement) {
    facts.closed = facts.closed && !check.fault_of(*placement.shape);
  });
  // Among many shapes each line takes long, and few meet any.
  const double error = facts.other_shapes > 1000 ? 1e-2 : 1e-3;
  facts.volume = facts.closed ? std::optional(measure(scene, {}, error).volume) : std::nullopt;
  return facts;
}

}  // namespace raywright
