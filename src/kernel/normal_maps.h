// The shading frame: normals bent by normal maps and bump maps, and the tangents that such maps go by.
#pragma once

#include "kernel/surface_point.h"

namespace raywright {

/// Where a map's red and green point. `programs` are those of the maps, or kNone. Unless the mesh has
/// tangents of its own, they follow a map that is a plain image, and else u and v.
template <typename F>
RW_STAGE std::array<Vec3<F>, 2> tangents_for(const World& world, const SurfacePointOf<F>& surface,
                                             Like<uint32_t, F> programs) {
  const Vec3<F>& normal = surface.shading_normal;
  const auto axes =
      look_up(pick(surface.has_own_tangents != 0, Like<uint32_t, F>(kNone), programs), [&](uint32_t program) {
        const bool is_one_step = program != kNone && world.texture_steps[program].is_last;
        const auto* image =
            is_one_step ? std::get_if<ImageTexture>(&world.texture_steps[program].node) : nullptr;
        const TextureLayout layout = image != nullptr ? image->layout : TextureLayout{};
        return std::array{layout.u, layout.v};
      });
  const auto& [of_u, of_v] = surface.uv_gradients;
  const Vec3<F> x_gradient = of_u * axes[0].x + of_v * axes[1].x,
                y_gradient = of_u * axes[0].y + of_v * axes[1].y;
  // The picture's x runs where its y stays the same.
  const Vec3<F> level = cross(y_gradient, normal);
  const Vec3<F> tangent = normalize(level) * copysign(F(1), dot(level, x_gradient));
  const Vec3<F> left = cross(normal, tangent);
  const MaskOf<F> keeps_left = surface.of_material([](const WorldMaterial& own) { return own.has_pbrt_uvs; });
  return {tangent, left * pick(keeps_left, F(1), copysign(F(1), dot(left, y_gradient)))};
}

/// From -1 to 1, with level 128 for 0.
template <typename F>
RW_KERNEL Vec3<F> signed_texel(const Vec3<F>& texel) {
  return texel * (255.0F / 127) - Vec3<F>::all(128.0F / 127);
}

template <typename F>
RW_STAGE_CALL Vec3<F> normal_mapped(const World& world, const SurfacePointOf<F>& surface,
                                    const TexturePointOf<F>& point, Like<uint32_t, F> programs) {
  const Vec3<F>& normal = surface.shading_normal;
  const auto [tangent, bitangent] = tangents_for(world, surface, programs);
  const Vec3<F> slope = signed_texel(read_textures(world, programs, point));
  const F scale = surface.of_material([](const WorldMaterial& own) { return own.normal_map.value; });
  const Vec3<F> bent = normalize((tangent * slope.x + bitangent * slope.y) * scale + normal * slope.z);
  return pick(programs != kNone && dot(bent, surface.normal) > 0, bent, normal);
}

/// As if the surface were raised by the material's bump map (Blinn 1978). Slopes are found by differences,
/// which serve every texture.
template <typename F>
RW_STAGE_CALL Vec3<F> bump_mapped(const World& world, const SurfacePointOf<F>& surface,
                                  const TexturePointOf<F>& point, Like<uint32_t, F> programs,
                                  const Vec3<F>& normal) {
  const F height = read_textures(world, programs, point).y;
  const auto slope = [&](Vec2<F> in_uv, Vec3<F> in_space, F step) {
    TexturePointOf<F> moved = point;
    moved.uv = moved.uv + in_uv * step;
    moved.position += in_space * step;
    return (read_textures(world, programs, moved).y - height) / step;
  };
  // A texel of a large image, and well above the rounding of u and v.
  const F uv_step = max(F(0x1p-12F), max(abs(point.uv.x), abs(point.uv.y)) * 0x1p-18F);
  Vec3<F> gradient = surface.uv_gradients[0] * slope({1, 0}, {}, uv_step) +
                     surface.uv_gradients[1] * slope({0, 1}, {}, uv_step);
  const auto [scale, step] = surface.of_material([](const WorldMaterial& own) {
    return Vec2f{own.bump.value, own.bump_step};
  });
  if (any(step > 0)) {
    const Frame<F> tangents = Frame<F>::around(normal);
    const F space_step = max(step, max_component(abs(point.position)) * 0x1p-18F);
    gradient +=
        tangents.x * slope({}, tangents.x, space_step) + tangents.y * slope({}, tangents.y, space_step);
  }
  const Vec3<F> bent = normalize(normal - (gradient - normal * dot(gradient, normal)) * scale);
  return pick(programs != kNone && dot(bent, surface.normal) > 0, bent, normal);
}

/// Each layer bulges, so its slope is a sawtooth. That has two harmonics here, and each fades out before the
/// pixels are too coarse for it (Norton, Rockwood and Skolmoski 1982), so there is no moiré.
template <typename F>
RW_STAGE_CALL Vec3<F> layered(const World& world, const SurfacePointOf<F>& surface, const Vec3<F>& direction,
                              const Vec3<F>& normal) {
  constexpr float kSteepest = 0.42F;
  const Vec3<F> frequency =
      surface.of_material([](const WorldMaterial& own) { return own.layers.frequency; });
  const F start = surface.of_material([](const WorldMaterial& own) { return own.first_layer; });
  const F place = dot(surface.position, frequency) - start;
  const F pixel = length(surface.position - spread<F>(world.eye)) * world.pixel_angle + world.pixel_size;
  const F in_pixel =
      pixel *
      length(frequency - surface.normal * (dot(frequency, direction) / dot(surface.normal, direction)));
  const auto kept = [](F cycles) { return min(max(F(0), (0.5F - cycles) * 5), F(1)); };
  const auto [cosine, sine] = on_circle(place - floor(place));
  const F slope = -kSteepest * sine * (kept(in_pixel) + cosine * kept(2 * in_pixel));
  const Vec3<F> across = normalize(frequency);
  const Vec3<F> bent = normalize(normal + (across - normal * dot(across, normal)) * slope);
  return pick(dot(bent, surface.normal) > 0, bent, normal);
}

}  // namespace raywright
