#include "render/glimpse.h"

#include "kernel/materials/bsdf.h"

namespace raywright {
namespace {

float quantile(std::vector<float> values, double share) {
  const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

}  // namespace

Glimpse glimpse(const Shot& shot) {
  constexpr uint32_t kRays = 4096;
  const View& view = shot.view;
  std::vector<Ray> rays;
  for (uint32_t i = 0; i < kRays; ++i) {
    const Vec2f u = Sampler(0, i, 0).pair(0);
    rays.push_back(
        view.ray({u.x * static_cast<float>(view.size.width), u.y * static_cast<float>(view.size.height)}));
  }
  Tracer tracer(shot.tracing);
  const std::span<const Hit> hits = tracer.nearest(rays);
  Glimpse result;
  std::vector<Vec3f> points;
  for (size_t i = 0; i < rays.size(); ++i) {
    if (!hits[i].found()) continue;
    const Vertex vertex(tracer.world(), tracer.surface(rays[i], hits[i]), rays[i].direction);
    points.push_back(vertex.surface.position);
    if (vertex.color != Color{} && Bsdf(tracer.world(), vertex).sharp()) result.sharp_share += 1.0F / kRays;
  }
  if (points.empty()) return result;

  const auto quantile_of = [&](double share, const auto& value_of) {
    std::vector<float> values(points.size());
    std::ranges::transform(points, values.begin(), value_of);
    return quantile(std::move(values), share);
  };
  for (int axis = 0; axis < 3; ++axis)
    result.center[axis] = quantile_of(0.5, [&](Vec3f point) { return point[axis]; });
  result.radius = quantile_of(0.8, [&](Vec3f point) { return length(point - result.center); });
  result.pixel_size =
      view.pixel *
      (view.orthographic ? 1 : quantile_of(0.5, [&](Vec3f point) { return length(point - view.eye); }));
  return result;
}

}  // namespace raywright
