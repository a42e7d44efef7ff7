// A point on a surface, and rays that leave it.
#pragma once

#include "kernel/ray.h"
#include "kernel/world.h"

namespace raywright {

/// Runs each lane's program. White where that is kNone.
template <typename F>
RW_KERNEL Vec3<F> read_textures(const World& world, Like<uint32_t, F> programs,
                                const TexturePointOf<F>& point) {
  Vec3<F> values = Vec3<F>::all(1);
  for_each_distinct(programs != kNone, programs, [&](uint32_t program, MaskOf<F> lanes) {
    values = pick(lanes, run_texture<F>(&world.texture_steps[program], point), values);
  });
  return values;
}

template <typename F>
struct SurfacePointOf {
  using U = Like<uint32_t, F>;
  using D = Like<double, F>;

  Vec3<F> position;
  /// A ray that starts this far along the normal, either way, is clear of the surface, whatever was and will
  /// be rounded on the way.
  F clearance;
  /// Of unit length, out of a solid.
  Vec3<F> normal;
  /// Of unit length, on the same side.
  Vec3<F> shading_normal;
  /// How far a facet lies inside the curved surface that its shading suggests; negative where that is hollow.
  F sag = 0;
  /// 1 if the facet stands for an exact surface. Then the shading normal is that surface's, where the ray
  /// meets it, which is so much farther in t. Rays still leave from the facet, since facets are what they can
  /// hit.
  U is_exact = 0;
  F exact_shift = 0;
  Vec2<F> uv{}, second_uv{};
  /// Of u and v along the surface. Only for a material that needs them.
  std::array<Vec3<F>, 2> uv_gradients{};
  /// 1 if those lie along the mesh's own tangent and bitangent.
  U has_own_tangents = 0;
  /// The shape's own colour and alpha.
  Vec3<F> tint = Vec3<F>::all(1);
  F tint_alpha = 1;
  Like<const WorldMaterial*, F> material;
  /// Which of the world's emitters it is on, if any.
  U emitter = kNone;
  /// That of the instance which it is on, if any. Then `emitter` is one of the instanced emitters.
  U instance_emitter = kNone;
  /// On a mesh: the triangle, and the weights of its second and third corners.
  U part = kNone, triangle = 0;
  Vec2<F> weights{};
  /// That of the ray that met it.
  F time = 0;

  /// `value_of(material)`, in each lane.
  template <typename ValueOf>
  RW_KERNEL auto of_material(const ValueOf& value_of) const {
    return look_up(material, [&](const WorldMaterial* own) { return value_of(*own); });
  }

  RW_KERNEL MaskOf<F> needs_uv_gradients() const {
    return of_material([](const WorldMaterial& own) { return own.needs_uv_gradients(); });
  }

  /// Allows for rounding it to floats, and then for stepping off it.
  RW_KERNEL void set_position(Vec3<D> exact) {
    position = to_float(exact);
    clearance = clearance + rounding_error<float>(3) * dot(abs(position), abs(normal));
  }

  RW_KERNEL void widen_clearance(const World& world) {
    const F size = max_component(abs(position + spread<F>(to_float(world.origin))));
    clearance = max(clearance, (1 + size) * world.ray_offset);
  }

  /// Takes all but the position from an object's space to the one around it.
  RW_KERNEL void carry_out_of(const TransformOf<D>& to_object) {
    const Vec3<D> carried = to_object.transposed(to_double(normal));
    const D height_scale = 1 / length(carried);
    const MaskOf<F> is_bent = max_component(abs(shading_normal - normal)) > 0;
    normal = to_float(carried * height_scale);
    shading_normal =
        any(is_bent)
            ? pick(is_bent, to_float(normalize(to_object.transposed(to_double(shading_normal)))), normal)
            : normal;
    if (any(needs_uv_gradients())) {
      for (Vec3<F>& gradient : uv_gradients) {
        gradient = to_float(to_object.transposed(to_double(gradient)));
        gradient -= normal * dot(gradient, normal);
      }
    }
    sag *= convert<float>(height_scale);
    clearance *= convert<float>(height_scale);
  }

  /// Where rays start on the normal's side (`side` = 1) or on the other (-1).
  RW_KERNEL Vec3<F> just_off(F side) const { return position + normal * (side * clearance); }

  /// The same, for one at this cosine to the shading normal. One that grazes a bulging facet starts from the
  /// curved surface, so that the edge of a shadow does not follow the facets (after Hanika 2021, "Hacking the
  /// shadow terminator").
  RW_KERNEL Vec3<F> leaving_point(F side, F cosine) const {
    const F lift = max(sag * side, F(0)) * min(max(2 - 4 * cosine, F(0)), F(1));
    return position + normal * (side * (clearance + lift));
  }

  /// The ray that goes straight on, as if the surface were not there.
  RW_KERNEL RayOf<F> ray_through(Vec3<F> direction, F t_max = kInfinity) const {
    return {just_off(copysign(F(1), dot(direction, normal))), t_max, direction, time};
  }

  /// With no filtering.
  RW_KERNEL TexturePointOf<F> texture_point(const World& world) const {
    return {uv, second_uv, position + spread<F>(to_float(world.origin))};
  }

  /// Of a part of a blend, for a ray that came from that way.
  RW_KERNEL F weight_of(const World& world, const WorldMaterial& blend, const WorldBlendPart& part,
                        const Vec3<F>& from) const {
    const F weight =
        part.weight.value * read_textures(world, U(blend.program_of(part.weight)), texture_point(world)).y;
    return pick(is_met(part, from), weight, F(0));
  }
  RW_KERNEL MaskOf<F> is_met(const WorldBlendPart& part, const Vec3<F>& from) const {
    return dot(from, normal) * part.side >= 0;
  }

  /// Where the material is a blend, puts one of its parts in its place, given a uniform number.
  RW_STAGE_CALL void choose_material(const World& world, const Vec3<F>& from, F u) {
    auto chosen = material;
    for_each_distinct(MaskOf<F>(true), material, [&](const WorldMaterial* own, MaskOf<F> lanes) {
      F below = 0;
      for (const WorldBlendPart& part : own->parts) {
        const MaskOf<F> takes =
            lanes && ((u >= below && is_met(part, from)) || MaskOf<F>(&part == own->parts.data()));
        chosen = pick(takes, decltype(chosen)(&world.materials[part.material]), chosen);
        if (&part != &own->parts.back()) below += weight_of(world, *own, part, from);
      }
    });
    material = chosen;
  }

  /// Never filtered, so that it is the same however a path finds it.
  RW_KERNEL Vec3<F> emission(const World& world, Vec3<F> towards) const {
    const MaskOf<F> shines = dot(towards, normal) > 0 ||
                             of_material([](const WorldMaterial& own) { return own.two_sided_emission; });
    if (!any(shines)) return {};
    Vec3<F> radiance = of_material([](const WorldMaterial& own) { return own.emission.value; });
    const MaskOf<F> is_unlit = of_material([](const WorldMaterial& own) { return own.is_unlit; });
    if (any(is_unlit)) radiance = pick(is_unlit, radiance * tint, radiance);
    const U program = of_material([](const WorldMaterial& own) { return own.program_of(own.emission); });
    if (any(program != kNone)) radiance *= read_textures(world, program, texture_point(world));
    return pick(shines, radiance, Vec3<F>{});
  }

  /// The chance that a ray meets the surface. Never filtered, which would thin out a mask.
  RW_KERNEL F alpha(const World& world) const {
    const MaskOf<F> is_masked = of_material([](const WorldMaterial& own) { return own.uses_alpha; });
    if (!any(is_masked)) return 1;
    const U program = of_material([](const WorldMaterial& own) { return own.program_of(own.alpha); });
    const auto [factor, cutoff] = of_material([](const WorldMaterial& own) {
      return Vec2f{own.alpha.value, own.alpha_cutoff};
    });
    const F value = factor * tint_alpha * min(F(1), read_textures(world, program, texture_point(world)).y);
    return pick(is_masked, pick(cutoff > 0, pick(value >= cutoff, F(1), F(0)), value), F(1));
  }

  /// What rays find here on average, as some pass through and a blend's meet different parts. Sampling an
  /// emitter gives this.
  RW_KERNEL Vec3<F> mean_emission(const World& world, Vec3<F> towards) const {
    const MaskOf<F> varies = of_material([](const WorldMaterial& own) {
      return (own.uses_alpha && !own.shines_unseen) || own.is(MaterialTrait::kBlend);
    });
    return any(varies) ? varying_emission(world, towards) : emission(world, towards);
  }

  RW_STAGE_CALL Vec3<F> varying_emission(const World& world, const Vec3<F>& towards) const {
    Vec3<F> sum;
    SurfacePointOf point = *this;
    for_each_distinct(MaskOf<F>(true), material, [&](const WorldMaterial* own, MaskOf<F> lanes) {
      for (size_t i = 0; i < std::max<size_t>(own->parts.size(), 1); ++i) {
        point.material = own->parts.empty() ? own : &world.materials[own->parts[i].material];
        const F weight = own->parts.empty() ? F(1) : weight_of(world, *own, own->parts[i], towards);
        sum +=
            pick(lanes,
                 point.emission(world, towards) * (own->shines_unseen ? weight : weight * point.alpha(world)),
                 Vec3<F>{});
      }
    });
    return sum;
  }
};

using SurfacePoint = SurfacePointOf<float>;

}  // namespace raywright
