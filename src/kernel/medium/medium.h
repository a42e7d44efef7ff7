// Media: which one holds a point, and what light does on its way through.
#pragma once

#include "kernel/world.h"

namespace raywright {

/// Of the world's touching or nested solids, the medium of the one that holds the point.
RW_KERNEL_CALL const Medium* medium_at(const World& world, Vec3f point);

/// The same for rays in turn, which mostly start at one point.
class StartMedium {
 public:
  const Medium* at(const World& world, Vec3f origin) {
    if (!world.media.solids.empty() && origin != origin_) medium_ = medium_at(world, origin_ = origin);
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

/// Of the light that neither scatters nor is absorbed.
RW_KERNEL Color transmittance(const Medium* medium, float distance) {
  return medium != nullptr ? transmittance(medium->absorption + medium->scattering, distance) : Color::all(1);
}

/// How far light gets through a medium.
template <typename F>
struct FreePathOf {
  MaskOf<F> scatters;
  F distance;
  Vec3<F> weight;
};

/// Draws the distance for one colour, chosen by how much of each the path carries, and weighs it against the
/// other two (Chiang, Kutz and Burley 2016). `limit` is how far it is to the next surface. `numbers()` gives
/// two uniform ones, and is called only if they are needed.
template <typename F, typename Numbers>
RW_KERNEL FreePathOf<F> sample_free_path(const MediumOf<F>& medium, Vec3<F> throughput, F limit,
                                         const Numbers& numbers) {
  const auto rate_of = [&](Color Medium::*member) {
    return look_up(medium, [&](const Medium* own) { return own != nullptr ? own->*member : Color{}; });
  };
  const Vec3<F> absorption = rate_of(&Medium::absorption), scattering = rate_of(&Medium::scattering);
  const MaskOf<F> has_scattering = max_component(scattering) > 0;
  if (!any(has_scattering)) return {false, limit, transmittance(absorption, limit)};
  const Vec2<F> u = numbers();
  const Vec3<F> chances = throughput / (throughput.x + throughput.y + throughput.z);
  const F rate =
      pick(u.x < chances.x, scattering.x, pick(u.x < chances.x + chances.y, scattering.y, scattering.z));
  const F distance = pick(rate > 0, min(-log(1 - u.y) / rate, limit), limit);
  const MaskOf<F> scatters = distance < limit;
  const Vec3<F> pdfs = transmittance(scattering, distance) * pick(scatters, scattering, Vec3<F>::all(1));
  const F pdf = pick(has_scattering, dot(pdfs, chances), F(1));
  return {scatters, distance, pick(pdf > 0, pdfs * transmittance(absorption, distance) / pdf, Vec3<F>{})};
}

}  // namespace raywright
