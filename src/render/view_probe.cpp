#include "render/view_probe.h"

#include "kernel/bsdf.h"

namespace raywright {
namespace {

template <typename ValueOf>
float quantile(std::span<const Vec3f> points, double share, const ValueOf& value_of) {
  std::vector<float> values(points.size());
  std::ranges::transform(points, values.begin(), value_of);
  const auto place = values.begin() + static_cast<ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

ViewProbe::Ball ball_around(std::span<const Vec3f> points, double share) {
  ViewProbe::Ball ball;
  if (points.empty()) return ball;
  for (int axis = 0; axis < 3; ++axis)
    ball.center[axis] = quantile(points, 0.5, [&](Vec3f point) { return point[axis]; });
  ball.radius = quantile(points, share, [&](Vec3f point) { return length(point - ball.center); });
  return ball;
}

}  // namespace

ViewProbe probe_view(const RenderContext& context) {
  constexpr uint32_t kRays = 4096;
  const View& view = context.view;
  std::vector<Ray> rays;
  for (uint32_t i = 0; i < kRays; ++i) {
    const Vec2f u = Sampler(0, i, 0).pair(0);
    rays.push_back(
        view.ray({u.x * static_cast<float>(view.size.width), u.y * static_cast<float>(view.size.height)}));
  }
  Tracer tracer(context.tracing);
  const std::span<const Hit> hits = tracer.nearest(rays);
  std::vector<Vec3f> points;
  std::vector<Vec3f> specular;
  for (size_t i = 0; i < rays.size(); ++i) {
    if (!hits[i].found()) continue;
    const Vertex vertex(tracer.world(), tracer.surface(rays[i], hits[i]), rays[i].direction);
    points.push_back(vertex.surface.position);
    if (vertex.color != Color{} && Bsdf(vertex).is_delta()) specular.push_back(points.back());
  }
  if (points.empty()) return {};
  const float distance = quantile(points, 0.5, [&](Vec3f point) { return length(point - view.eye); });
  ViewProbe result{ball_around(points, 0.8), ball_around(specular, 0.98),
                   view.pixel * (view.orthographic ? 1 : distance)};
  // Only their fronts were seen.
  result.specular.radius *= 1.3F;
  return result;
}

}  // namespace raywright
