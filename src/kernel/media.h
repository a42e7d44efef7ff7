// What lies inside clear solids: which one holds a point, and what light does on its way through.
#pragma once

#include "kernel/world.h"

namespace raywright {

/// Of the world's touching or nested solids, the one that holds the point; null for air.
RW_KERNEL_CALL const WorldMaterial* medium_at(const World& world, Vec3f point);

RW_KERNEL Color transmittance(Color extinction, float distance) {
  const auto left = [&](float rate) { return rate > 0 ? std::exp(-rate * distance) : 1; };
  return {left(extinction.x), left(extinction.y), left(extinction.z)};
}

/// Of the light that neither scatters nor is absorbed. Null is air.
RW_KERNEL Color transmittance(const WorldMaterial* medium, float distance) {
  return medium != nullptr ? transmittance(medium->absorption + medium->scattering, distance) : Color::all(1);
}

/// How far light gets through a medium.
struct FreePath {
  bool scatters;
  float distance;
  Color weight;
};

/// Draws the distance for one colour, chosen by how much of each the path carries, and weighs it against the
/// other two (Chiang, Kutz and Burley 2016). `limit` is how far it is to the next surface.
RW_KERNEL FreePath sample_free_path(const WorldMaterial& medium, Color throughput, float limit, Vec2f u) {
  const Color chances = throughput / (throughput.x + throughput.y + throughput.z);
  const float rate = medium.scattering[u.x < chances.x ? 0 : u.x < chances.x + chances.y ? 1 : 2];
  const float distance = rate > 0 ? std::min(-std::log1p(-u.y) / rate, limit) : limit;
  const bool scatters = distance < limit;
  const Color densities =
      transmittance(medium.scattering, distance) * (scatters ? medium.scattering : Color::all(1));
  const float density = dot(densities, chances);
  return {scatters, distance,
          density > 0 ? densities * transmittance(medium.absorption, distance) / density : Color{}};
}

}  // namespace raywright
