#include "query/surface_sampler.h"

#include "base/parallel.h"
#include "compile/csg.h"
#include "compile/subdivision/refine.h"
#include "math/sobol.h"

namespace raywright {
namespace {

/// From each side of a shape's box.
constexpr double kMostSightLines = 1 << 14;
constexpr double kFewestSightLines = 1 << 3;

/// Where `count` lines from each side of a box first meet the primitive.
std::vector<Vec3d> points_seen(const Geometry& geometry, const Primitive& primitive, const Bounds3d& box,
                               size_t count, uint32_t seed) {
  constexpr size_t kSides = 6, kLinesPerTask = 1024;
  std::vector<Vec3d> points(kSides * count, Vec3d::all(kInfinityOf<double>));
  parallel_for(points.size(), kLinesPerTask, [&](size_t i) {
    const auto side = static_cast<uint32_t>(i / count);
    const auto axis = static_cast<int>(side / 2);
    const Vec2f u = Sampler(side, static_cast<uint32_t>(i % count), seed).pair(0);
    Vec3d direction, share = Vec3d::all(0.5);
    direction[axis] = (side % 2 == 0 ? 1 : -1) * max_component(box.size());
    share[(axis + 1) % 3] = u.x;
    share[(axis + 2) % 3] = u.y;
    const Line line{box.lower + box.size() * share - direction, direction};
    Crossing first;
    CrossingList list({&first, 1}, 0, kInfinityOf<double>);
    find_crossings(geometry, primitive, line, list);
    if (list.full()) points[i] = line.at(first.t);
  });
  std::erase_if(points, [](Vec3d point) { return !is_finite(point); });
  return points;
}

std::vector<Vec3d> refined_points(Subdivision surface, double share) {
  // As shares of its size. The error of a mesh falls in proportion to the count of its faces.
  constexpr double kLeastError = 1e-3, kGreatestError = 2e-2;
  if (surface.levels > 3) surface.levels.reset();
  return refine(surface, std::min(kLeastError / share, kGreatestError)).positions;
}

}  // namespace

struct SurfaceSampler::Compiled {
  CompiledWorld world;
  BuildContext context{world};
};

std::vector<Vec3d> SurfaceSampler::operator()(const Shape& shape, Outline::Sampling sampling) {
  if (const auto* surface = std::get_if<Shared<Subdivision>>(&shape))
    return refined_points(**surface, sampling.share);
  if (!compiled_) compiled_ = std::make_shared<Compiled>();
  BuildContext& context = compiled_->context;
  const auto* csg = std::get_if<Shared<Csg>>(&shape);
  const std::optional<Piece> piece =
      csg != nullptr ? compile_csg(**csg, {}, context) : context.pieces_of(shape).front();
  if (!piece) return {};

  const Bounds3d box = context.boxes.of(shape);
  auto count = static_cast<size_t>(std::max(kFewestSightLines, kMostSightLines * sampling.share));
  const auto look_at = [&](const Bounds3d& part) {
    return points_seen({.block = context.bvhs.data()}, piece->primitive, part, count, sampling.seed);
  };
  std::vector<Vec3d> points = look_at(box);
  // A few lines may all miss what is thin.
  while (points.empty() && static_cast<double>(count *= 4) <= kMostSightLines) points = look_at(box);
  // A shape may take up little of its box. A second look, closer in, finds its edges as well as if it filled
  // it.
  Bounds3d closer;
  for (const Vec3d point : points) closer.extend(point);
  if (!closer.empty() && min_component(closer.size() / box.size()) < 0.5) {
    const Vec3d margin = box.size() * (4 / std::sqrt(static_cast<double>(count)));
    const std::vector<Vec3d> more = look_at(overlap(box, {closer.lower - margin, closer.upper + margin}));
    points.insert(points.end(), more.begin(), more.end());
  }
  return points;
}

}  // namespace raywright
