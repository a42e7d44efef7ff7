#include "rays.h"

#include "kernel/bvh/cpu/traversal.h"

namespace raywright::bench {
namespace {

constexpr int kWidth = 1024;
constexpr int kHeight = 576;
constexpr int kTile = 8;
constexpr int kBounces = 2;

std::vector<Ray> camera_rays(const Camera& camera, Random& random) {
  const Vec3d forward = normalize(camera.to - camera.from);
  const Vec3d right = normalize(cross(forward, camera.up));
  const Vec3d down = cross(forward, right);
  const double pixel = 2 * std::tan(radians(camera.fov / 2)) / kHeight;
  std::vector<Ray> rays;
  for (int top = -kHeight / 2; top < kHeight / 2; top += kTile) {
    for (int left = -kWidth / 2; left < kWidth / 2; left += kTile) {
      for (int i = 0; i < kTile * kTile; ++i) {
        const int column = left + i % 4 + i / 32 * 4;
        const int row = top + i / 4 % kTile;
        const double x = (column + random.next_double()) * pixel;
        const double y = (row + random.next_double()) * pixel;
        rays.push_back(
            {to_float(camera.from), kInfinity, to_float(normalize(forward + right * x + down * y))});
      }
    }
  }
  return rays;
}

}  // namespace

RaySets cast_rays(const Camera& camera, const Geometry& geometry, float clearance,
                  const std::function<Vec3f(const Ray&, const Hit&)>& normal_at) {
  Random random(1);
  const double view_length = length(camera.to - camera.from);
  const Vec3f light_center = to_float(mix(camera.from, camera.to, 0.5) + camera.up * (view_length / 2));
  const auto light_radius = static_cast<float>(view_length / 8);

  RaySets sets{camera_rays(camera, random), {}, {}};
  std::vector<Ray> rays = sets.camera;
  for (int bounce = 0; bounce < kBounces; ++bounce) {
    std::vector<Hit> hits(rays.size());
    best_traversal().nearest(geometry, rays, hits);
    std::vector<Ray> next;
    for (size_t i = 0; i < rays.size(); ++i) {
      if (!hits[i].found()) continue;
      Vec3f normal = normal_at(rays[i], hits[i]);
      if (dot(normal, rays[i].direction) > 0) normal = -normal;
      const Vec3f origin = rays[i].origin + rays[i].direction * hits[i].t + normal * clearance;
      next.push_back({origin, kInfinity, normalize(normal + to_float(random_direction(random)) * 0.999F)});
      const Vec3f to_light = light_center + to_float(random_direction(random)) * light_radius - origin;
      if (dot(to_light, normal) > 0) sets.shadow.push_back({origin, length(to_light), normalize(to_light)});
    }
    sets.bounce.insert(sets.bounce.end(), next.begin(), next.end());
    rays = std::move(next);
  }
  return sets;
}

}  // namespace raywright::bench
