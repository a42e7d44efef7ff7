// A surface as a path meets it: with its colour read, a side chosen, and the media on both sides known.
#pragma once

#include "kernel/medium/medium.h"
#include "kernel/normal_maps.h"
#include "material/dispersion.h"

namespace raywright {

/// Where a shading normal would mirror the viewer into the surface, it is turned until the mirror image just
/// clears (Keller et al. 2017, "The Iray light transport simulation and rendering system", A.3).
template <typename F>
RW_KERNEL Vec3<F> facing_normal(Vec3<F> geometric, Vec3<F> shading, Vec3<F> towards_viewer) {
  const Vec3<F> image = reflect(towards_viewer, shading);
  const F shortfall = 0.25F * min(dot(towards_viewer, geometric), F(0.1F)) - dot(image, geometric);
  if (!any(shortfall > 0)) return shading;
  const Vec3<F> halfway = towards_viewer + normalize(image + geometric * shortfall);
  return pick(shortfall > 0, pick(dot(halfway, geometric) > 0, normalize(halfway), geometric), shading);
}

template <typename F>
class VertexOf {
 public:
  using Mask = MaskOf<F>;

  /// `direction` is that of the arriving ray, of unit length, and `medium` what it came through. Images are
  /// filtered over the width of its cone.
  RW_STAGE_CALL VertexOf(const World& world, const SurfacePointOf<F>& point, const Vec3<F>& direction,
                         const MediumOf<F>& medium = nullptr, F cone_width = 0)
      : surface(point),
        side(copysign(F(1), -dot(direction, point.normal))),
        bsdf_side(side),
        medium(medium),
        near_medium(medium),
        far_medium(medium),
        world_(&world),
        traits_(read(&WorldMaterial::traits)) {
    if (world.ray_offset > 0) surface.widen_clearance(world);
    if (!kPlainOnly && any(is(MaterialTrait::kBlend))) choose_material(direction);
    if (any(is(MaterialTrait::kSrgbTint))) decode_tint();
    color = surface.of_material([](const WorldMaterial& own) { return own.color.value; }) * surface.tint;
    Vec3<F> normal = surface.shading_normal;
    if (any(is(MaterialTrait::kTextured) || is(MaterialTrait::kMasked))) normal = read_maps(cone_width);
    if (any(is(MaterialTrait::kLayered))) normal = layered(world, surface, direction, normal);
    if (any(is(MaterialTrait::kHasMedia))) find_media();
    const Mask trusts = is(MaterialTrait::kTrustsNormals);
    Vec3<F> facing = facing_normal(surface.normal * side, normal * side, -direction);
    if (any(trusts)) {
      const Mask is_under = trusts && dot(direction, surface.shading_normal) * side > 0;
      bsdf_side = pick(is_under, -side, side);
      if (any(is_under)) eta = pick(is_under, 1 / eta, eta);
      facing = pick(trusts && dot(direction, normal) * bsdf_side < 0, normal * bsdf_side, facing);
      if (any(is_black())) color = pick(is_black(), Vec3<F>{}, color);
    }
    frame = Frame<F>::around(facing);
    if (any(is(MaterialTrait::kAnisotropic))) align_frame();
    if (any(trusts)) up_ = pick(trusts, frame.to_local(surface.normal * side), up_);
    out = frame.to_local(-direction);
    out.z = min(max(out.z, F(std::numeric_limits<float>::epsilon())), F(1));
  }

  RW_KERNEL const World& world() const { return *world_; }
  RW_KERNEL Mask is(MaterialTrait trait) const { return (traits_ & static_cast<uint32_t>(trait)) != 0; }

  /// A member of the material, or of its kind of BSDF, which all lanes must then have. See
  /// WorldMaterial::member. Each call for an Input reads its texture again, and takes that to be at most 1.
  template <typename... Members>
  RW_KERNEL auto read(Members... members) const {
    using Member = std::remove_cvref_t<decltype(std::declval<WorldMaterial>().member(members...))>;
    if constexpr (std::is_same_v<Member, Input<float>> || std::is_same_v<Member, Input<Color>>) {
      const auto value =
          surface.of_material([&](const WorldMaterial& own) { return own.member(members...).value; });
      if (!any(is(MaterialTrait::kTextured))) return value;
      const Vec3<F> texel = texture_at(programs_of(members...));
      if constexpr (std::is_same_v<Member, Input<float>>) {
        return value * texel.y;
      } else {
        return value * texel;
      }
    } else {
      return surface.of_material([&](const WorldMaterial& own) { return own.member(members...); });
    }
  }
  RW_KERNEL F ior() const { return read(&MaterialValues::ior); }
  RW_KERNEL Mask refracts() const { return is(MaterialTrait::kRefracting); }
  /// Whether it is met on a back that reflects nothing.
  RW_KERNEL Mask is_black() const { return is(MaterialTrait::kBlackBack) && bsdf_side < 0; }
  RW_KERNEL Mask is_unlit() const { return read(&MaterialValues::is_unlit); }

  /// Lets a ray that has come straight from the camera through the back of what is one-sided, and any other
  /// ray through what only the camera sees.
  RW_KERNEL void cull(Mask is_camera_ray) {
    hidden_ = hidden_ ||
              pick(is_camera_ray, is(MaterialTrait::kOneSided) && side < 0, is(MaterialTrait::kCameraOnly));
  }

  /// Gives a dispersive material the index that it has for one wavelength.
  RW_KERNEL void disperse(F wavelength) {
    ior_scale = pick(is(MaterialTrait::kDispersive),
                     dispersed_ior(ior(), read(&MaterialValues::dispersion), wavelength) / ior(), F(1));
    eta *= pick(side > 0, ior_scale, 1 / ior_scale);
  }

  /// Whether a ray goes on as if nothing were here: through a hole that alpha makes, given a uniform number,
  /// or through the part of a solid's surface that lies inside one of higher priority.
  RW_KERNEL Mask lets_pass(F u) const { return hidden_ || u >= alpha; }
  RW_KERNEL Mask may_let_pass() const { return hidden_ || alpha < 1; }

  /// Radiance is denser in a denser medium. This is the far side's index over the near side's, squared, for a
  /// ray that passes and meets no BSDF to account for that.
  RW_KERNEL F radiance_step() const {
    return any(far_medium != medium) ? square(ior_of<F>(far_medium) / ior_of<F>(medium)) : F(1);
  }

  /// A ray along `direction`, which is `in` in the local frame.
  RW_KERNEL RayOf<F> leave(Vec3<F> in, Vec3<F> direction) const {
    return {surface.leaving_point(pick(crosses(in), -side, side), pick(in.z < 0, F(1), in.z)), kInfinity,
            direction, surface.time};
  }

  RW_KERNEL MediumOf<F> medium_towards(Vec3<F> in) const {
    return pick(crosses(in), far_medium, near_medium);
  }

  /// The normal of a layer that has a normal map of its own and not the material's, in the local frame.
  template <typename Kind>
  RW_KERNEL Vec3<F> local_normal(Input<float> Kind::*map) const {
    if (!any(is(MaterialTrait::kNormalMapped))) return {0, 0, 1};
    const Vec3<F> normal = normal_by(programs_of(map));
    return pick(is(MaterialTrait::kNormalMapped),
                frame.to_local(facing_normal(surface.normal * side, normal * side, frame.to_world(out))),
                Vec3<F>{0, 0, 1});
  }

  SurfacePointOf<F> surface;
  /// 1 from the front or outside, -1 from behind or inside.
  F side;
  /// The same, unless the material trusts a shading normal that says otherwise.
  F bsdf_side;
  /// Its z is the shading normal, on the side that the ray came from.
  Frame<F> frame;
  /// Back along the ray, in that frame; always above the horizon.
  Vec3<F> out;
  Vec3<F> color;
  F alpha = 1;
  /// What the ray came through, and what rays leave into on its side and on the other.
  MediumOf<F> medium, near_medium, far_medium;
  /// The far medium's index of refraction over the near one's.
  F eta = 1;
  /// What dispersion has multiplied the material's own index by.
  F ior_scale = 1;
  /// The blend that the surface's material was chosen from, if this chose it.
  Like<const WorldMaterial*, F> blend = nullptr;

 private:
  using U = Like<uint32_t, F>;

  RW_KERNEL Mask crosses(Vec3<F> in) const { return dot(in, up_) < 0; }

  /// For a caller that has no sampler, the hit itself gives the random number.
  RW_STAGE_CALL void choose_material(const Vec3<F>& direction) {
    U bits = 0;
    for (int axis = 0; axis < 3; ++axis)
      bits =
          scatter_bits(bits + std::bit_cast<U>(surface.position[axis]) + std::bit_cast<U>(direction[axis]));
    blend = pick(is(MaterialTrait::kBlend), surface.material, blend);
    surface.choose_material(*world_, -direction, unit_float(bits));
    traits_ = read(&WorldMaterial::traits);
  }

  RW_STAGE_CALL void decode_tint() {
    for (int i = 0; i < 3; ++i)
      surface.tint[i] = pick(is(MaterialTrait::kSrgbTint), srgb_to_linear(surface.tint[i]), surface.tint[i]);
  }

  /// Turns the frame's x to the direction of anisotropy, where there is one.
  RW_STAGE_CALL void align_frame() {
    const U maps = programs_of(&MaterialValues::anisotropy_map);
    const Vec3<F> mapped = pick(maps != kNone, signed_texel(texture_at(maps)), Vec3<F>{1, 0, 0});
    const F turns = read(&MaterialValues::anisotropy_rotation) * (1.0F / 360);
    const auto [cosine, sine] = on_circle(turns - floor(turns));
    const auto [tangent, bitangent] = tangents_for(*world_, surface, maps);
    const Vec3<F> y = cross(frame.z, tangent * (mapped.x * cosine - mapped.y * sine) +
                                         bitangent * (mapped.x * sine + mapped.y * cosine));
    const Vec3<F> unit = normalize(y);
    frame = pick(is(MaterialTrait::kAnisotropic) && dot(y, y) > 0x1p-20F,
                 Frame<F>{cross(unit, frame.z), unit, frame.z}, frame);
  }

  template <typename... Members>
  RW_KERNEL U programs_of(Members... members) const {
    return surface.of_material(
        [&](const WorldMaterial& own) { return own.program_of(own.member(members...)); });
  }

  RW_KERNEL TexturePointOf<F> texture_point() const {
    TexturePointOf<F> point = surface.texture_point(*world_);
    point.du = du_;
    point.dv = dv_;
    return point;
  }

  RW_KERNEL Vec3<F> texture_at(U programs) const {
    return any(programs != kNone) ? read_at_most_one(programs) : Vec3<F>::all(1);
  }
  RW_STAGE_CALL Vec3<F> read_at_most_one(U programs) const {
    return min(Vec3<F>::all(1), read_textures(*world_, programs, texture_point()));
  }

  RW_KERNEL Vec3<F> normal_by(U programs) const {
    return any(programs != kNone) ? normal_mapped(*world_, surface, texture_point(), programs)
                                  : surface.shading_normal;
  }

  /// Sets the colour and the alpha, and returns the shading normal.
  RW_STAGE_CALL Vec3<F> read_maps(F cone_width) {
    const Mask is_filtered = is(MaterialTrait::kFiltered);
    if (any(is_filtered && cone_width > 0)) {
      const Frame<F> tangents = Frame<F>::around(surface.normal);
      const auto change = [&](const Vec3<F>& gradient) {
        return pick(is_filtered, Vec2<F>{dot(gradient, tangents.x), dot(gradient, tangents.y)} * cone_width,
                    Vec2<F>{});
      };
      du_ = change(surface.uv_gradients[0]);
      dv_ = change(surface.uv_gradients[1]);
    }
    color *= texture_at(programs_of(&MaterialValues::color));
    if (any(is(MaterialTrait::kMasked))) alpha = surface.alpha(*world_);
    if (!any(is(MaterialTrait::kNormalMapped))) return surface.shading_normal;
    const Vec3<F> normal = normal_by(programs_of(&MaterialValues::normal_map));
    const U bumps = programs_of(&MaterialValues::bump);
    return any(bumps != kNone) ? bump_mapped(*world_, surface, texture_point(), bumps, normal) : normal;
  }

  RW_STAGE_CALL void find_media() {
    const Mask is_named = is(MaterialTrait::kNamedMedia),
               has_media = is(MaterialTrait::kHasMedia) && !is_named;
    MediumOf<F> inside = surface.of_material(
        [](const WorldMaterial& own) { return own.holds_medium ? &own.interior : nullptr; });
    MediumOf<F> outside =
        surface.of_material([](const WorldMaterial& own) { return own.exterior ? &*own.exterior : nullptr; });
    const Mask has_exterior = outside != nullptr;
    if (!kPlainOnly && !world_->media.solids.empty()) {
      // Two solids that touch have two surfaces here, a rounding apart. Rays step over both at once.
      surface.clearance *= pick(has_media, F(4), F(1));
      const auto medium_on = [&](float which_side) {
        const Vec3<F> point = surface.just_off(which_side);
        return per_lane(has_media, [&](int lane) { return medium_at(*world_, lane_of(point, lane)); });
      };
      const MediumOf<F> around = medium_on(1), within = medium_on(-1);
      const Mask holds_medium = inside != nullptr;
      inside = pick(within != nullptr, within, inside);
      hidden_ = holds_medium && inside == around;
      outside = pick(has_exterior && !hidden_, outside, around);
    }
    const MediumOf<F> near = pick(side > 0, outside, inside);
    const Mask is_between = is_named && (inside != nullptr || has_exterior);
    far_medium = pick(has_media || is_between, pick(side > 0, inside, outside), far_medium);
    eta = pick(refracts(), ior_of<F>(far_medium) / ior_of<F>(near), F(1));
    if (any(is_named)) eta = pick(is_named && refracts(), pick(side > 0, ior(), 1 / ior()), eta);
    // A ray that arrives has not been through an exterior unless it has come out into that.
    medium = pick(has_media && !(has_exterior && side > 0), near, medium);
    near_medium = pick(is_between, near, medium);
  }

  const World* world_;
  U traits_;
  /// In the local frame: rays on its side stay on the side that they came from.
  Vec3<F> up_{0, 0, 1};
  Vec2<F> du_{}, dv_{};
  Mask hidden_ = false;
};

using Vertex = VertexOf<float>;

}  // namespace raywright
