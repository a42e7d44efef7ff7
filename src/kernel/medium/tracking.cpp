#include "kernel/medium/tracking.h"

#include <bit>

#include "kernel/shapes/box.h"
#include "math/random.h"

namespace raywright {
namespace {

/// A place where something may happen, with the chances of what.
struct Collision {
  double t;
  Color absorbed, scattered;

  RW_KERNEL Color passed() const { return max(Color::all(1) - absorbed - scattered, Color{}); }
};

/// Walks from brick to brick (Amanatides and Woo 1987), and calls `collide` until that returns false. `u` is
/// for the first flight. Returns false if the medium is too thick to get through in any useful time.
template <typename Collide>
RW_KERNEL bool for_each_collision(const Medium& medium, const Ray& ray, float u, Random& random,
                                  const Collide& collide) {
  constexpr int kMostCollisions = 1 << 16;
  const PlacedGrid& density = medium.grids->density;
  const VoxelGrid& grid = density.grid;
  const Line outer{to_double(ray.origin), to_double(ray.direction)}, line = outer.through(density.to_grid);
  Stretch stretch = inside_box(line, {{}, {1.0 * grid.size.x, 1.0 * grid.size.y, 1.0 * grid.size.z}});
  stretch.cut_to({0, ray.t_max});
  if (stretch.empty() || !is_finite(line.at(stretch.enter))) return true;

  constexpr double kSide = VoxelGrid::kBrickSide;
  Voxel brick;
  Vec3d next;
  for (int axis = 0; axis < 3; ++axis) {
    const double speed = line.direction[axis], start = line.at(stretch.enter)[axis] / kSide;
    brick[axis] = static_cast<int>(std::min(std::max(start, 0.0), grid.bricks[axis] - 1.0));
    const double wall = (brick[axis] + (speed > 0 ? 1 : 0)) * kSide;
    next[axis] = speed != 0 ? (wall - line.origin[axis]) / speed : kInfinityOf<double>;
  }
  const Color extinction = medium.absorption + medium.scattering;
  double t = stretch.enter, depth = -std::log(1 - u);
  for (int collisions = 0; collisions < kMostCollisions;) {
    const int axis = max_axis(-next);
    const double end = std::min(next[axis], stretch.exit);
    const float majorant = max_component(extinction) * grid.majorants[grid.brick_number(brick)];
    if (depth < majorant * (end - t)) {
      t += depth / majorant;
      const Color scale = grid.interpolated(line.at(t)) / majorant;
      const PlacedGrid& albedo = medium.grids->albedo;
      const Color scattering =
          albedo.grid.empty() ? medium.scattering : extinction * min(albedo.at(outer.at(t)), Color::all(1));
      if (!collide(Collision{t, (extinction - scattering) * scale, scattering * scale})) return true;
      depth = -std::log(1 - random.next_float());
      ++collisions;
      continue;
    }
    depth -= majorant * (end - t);
    t = end;
    brick[axis] += line.direction[axis] > 0 ? 1 : -1;
    if (t >= stretch.exit || brick[axis] < 0 || brick[axis] == grid.bricks[axis]) return true;
    next[axis] += kSide / std::abs(line.direction[axis]);
  }
  return false;
}

RW_KERNEL uint64_t joined_bits(uint32_t high, uint32_t low) {
  return uint64_t{high} << 32 | low;
}

/// Russian roulette, for a weight that has become small.
RW_KERNEL bool survives(Color& weight, Random& random) {
  constexpr float kSmall = 0.05F;
  const float chance = max_component(weight) / kSmall;
  if (chance < 1) weight = random.next_float() < chance ? weight / chance : Color{};
  return weight != Color{};
}

}  // namespace

RW_KERNEL_CALL FreePathOf<float> track_free_path(const Medium& medium, const Ray& ray, Color throughput,
                                                 Vec2f u) {
  Random random(joined_bits(std::bit_cast<uint32_t>(u.x), std::bit_cast<uint32_t>(u.y)));
  FreePathOf<float> free{ray.t_max, Color::all(1)};
  const PlacedGrid& glow = medium.grids->glow;
  const bool ends = for_each_collision(medium, ray, u.y, random, [&](const Collision& collision) {
    if (medium.emission != Color{}) {
      const Vec3d point = to_double(ray.origin) + to_double(ray.direction) * collision.t;
      free.emitted += free.weight * collision.absorbed * medium.emission *
                      (glow.grid.empty() ? Color::all(1) : glow.at(point));
    }
    // Absorption only lowers the weight.
    const Color carried = throughput * free.weight;
    const float scatters = dot(carried, collision.scattered), passes = dot(carried, collision.passed());
    if (random.next_float() * (scatters + passes) < scatters) {
      free.weight *= collision.scattered * ((scatters + passes) / scatters);
      free.distance = std::min(static_cast<float>(collision.t), ray.t_max * kBelowOne);
      return false;
    }
    free.weight *= passes > 0 ? collision.passed() * ((scatters + passes) / passes) : Color{};
    return survives(free.weight, random);
  });
  if (!ends) free.weight = {};
  return free;
}

RW_KERNEL_CALL Color track_transmittance(const Medium& medium, const Ray& ray) {
  const auto hashed = [](Vec3f v) {
    return hash(hash(std::bit_cast<uint32_t>(v.x), std::bit_cast<uint32_t>(v.y)),
                std::bit_cast<uint32_t>(v.z));
  };
  Random random(joined_bits(hashed(ray.origin), hashed(ray.direction)));
  Color left = Color::all(1);
  const bool ends =
      for_each_collision(medium, ray, random.next_float(), random, [&](const Collision& collision) {
        left *= collision.passed();
        return survives(left, random);
      });
  return ends ? left : Color{};
}

}  // namespace raywright
