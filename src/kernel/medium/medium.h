// Media: which one holds a point, and what light does on its way through.
#pragma once

#include "kernel/medium/tracking.h"
#include "kernel/world.h"

namespace raywright {

/// Of the world's touching or nested solids, the medium of the one that holds the point; else that around
/// them.
RW_KERNEL_CALL const Medium* medium_at(const World& world, Vec3f point);

/// The same for rays in turn, which mostly start at one point.
class StartMedium {
 public:
  const Medium* at(const World& world, Vec3f origin) {
    if (world.media.solids.empty()) return world.media.around;
    if (origin != origin_) medium_ = medium_at(world, origin_ = origin);
    return medium_;
  }

 private:
  Vec3f origin_ = Vec3f::all(kInfinity);
  const Medium* medium_ = nullptr;
};

template <typename F>
RW_KERNEL Vec3<F> transmittance(Vec3<F> extinction, F distance) {
  const auto left = [&](F rate) {
    return any(rate > 0) ? pick(rate > 0, exp(-rate * distance), F(1)) : F(1);
  };
  return {left(extinction.x), left(extinction.y), left(extinction.z)};
}

/// Of the light that neither scatters nor is absorbed, up to the ray's end. Its direction may have any
/// length.
RW_KERNEL Color transmittance(const Medium* medium, const Ray& ray) {
  if (medium == nullptr || (ray.t_max == kInfinity && !medium->is_unbounded)) return Color::all(1);
  const float speed = length(ray.direction), distance = ray.t_max * speed;
  if (!kPlainOnly && medium->grids != nullptr)
    return track_transmittance(*medium, {ray.origin, distance, ray.direction / speed});
  return transmittance(medium->absorption + medium->scattering, distance);
}

/// For a medium that is the same throughout. Draws the distance for one colour, chosen by how much of each
/// the path carries, and weighs it against the other two (Chiang, Kutz and Burley 2016).
template <typename F, typename Numbers>
RW_KERNEL FreePathOf<F> sample_even_medium(const MediumOf<F>& medium, Vec3<F> throughput, F limit,
                                           const Numbers& numbers) {
  const Vec3<F> absorption = of_medium<F>(medium, &Medium::absorption);
  const Vec3<F> scattering = of_medium<F>(medium, &Medium::scattering);
  Vec3<F> emitted = of_medium<F>(medium, &Medium::emission);
  if (any(max_component(emitted) > 0)) {
    const Vec3<F> extinction = max(absorption + scattering, Vec3<F>::all(std::numeric_limits<float>::min()));
    emitted *= absorption / extinction * (Vec3<F>::all(1) - transmittance(extinction, limit));
  }
  const MaskOf<F> has_scattering = max_component(scattering) > 0;
  if (kPlainOnly || !any(has_scattering)) return {limit, transmittance(absorption, limit), emitted};
  const Vec2<F> u = numbers();
  const Vec3<F> chances = throughput / (throughput.x + throughput.y + throughput.z);
  const F rate =
      pick(u.x < chances.x, scattering.x, pick(u.x < chances.x + chances.y, scattering.y, scattering.z));
  const F distance = pick(rate > 0, min(-log(1 - u.y) / rate, limit), limit);
  const Vec3<F> pdfs =
      transmittance(scattering, distance) * pick(distance < limit, scattering, Vec3<F>::all(1));
  const F pdf = pick(has_scattering, dot(pdfs, chances), F(1));
  return {distance, pick(pdf > 0, pdfs * transmittance(absorption, distance) / pdf, Vec3<F>{}), emitted};
}

/// The ray's direction has unit length, and it ends at the next surface. `numbers()` gives two uniform ones,
/// and is called only if they are needed. Grids take their lanes one by one.
template <typename F, typename Numbers>
RW_KERNEL FreePathOf<F> sample_free_path(const MediumOf<F>& medium, const RayOf<F>& ray, Vec3<F> throughput,
                                         MaskOf<F> lanes, const Numbers& numbers) {
  const MaskOf<F> varies = lanes && of_medium<F>(medium, &Medium::grids) != nullptr;
  FreePathOf<F> free{ray.t_max, Vec3<F>::all(1)};
  if (any(lanes && !varies)) free = sample_even_medium(medium, throughput, ray.t_max, numbers);
  if (kPlainOnly || !any(varies)) return free;
  const Vec2<F> u = numbers();
  for_each_lane(varies, [&](int lane) {
    set_lane(free, lane,
             track_free_path(*lane_of(medium, lane), lane_of(ray, lane), lane_of(throughput, lane),
                             lane_of(u, lane)));
  });
  return free;
}

}  // namespace raywright
