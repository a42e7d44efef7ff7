#include "kernel/vertex.h"

#include "kernel/media.h"

namespace raywright {
namespace {

/// The shading normal, bent by one of the material's normal maps if it has that.
RW_KERNEL Vec3f mapped_normal(const World& world, const SurfacePoint& surface, MapSlot slot) {
  const Vec3f normal = surface.shading_normal;
  if (!surface.material->has_map(slot)) return normal;
  const TextureLayout& layout = surface.material->maps[slot].layout;
  const auto [u_gradient, v_gradient] = surface.uv_gradients;
  const Vec3f x_gradient = u_gradient * layout.u.x + v_gradient * layout.v.x;
  const Vec3f y_gradient = u_gradient * layout.u.y + v_gradient * layout.v.y;
  // The picture's x runs where its y stays the same.
  const Vec3f level = cross(y_gradient, normal);
  const Vec3f tangent = normalize(level) * std::copysign(1.0F, dot(level, x_gradient));
  const Vec3f bitangent =
      cross(normal, tangent) * std::copysign(1.0F, dot(cross(normal, tangent), y_gradient));
  // Level 128 is flat.
  const Vec3f slope = surface.read(world, slot).color * (255.0F / 127) - Vec3f::all(128.0F / 127);
  const Vec3f bent = normalize((tangent * slope.x + bitangent * slope.y) * surface.material->normal_scale +
                               normal * slope.z);
  return dot(bent, surface.normal) > 0 ? bent : normal;
}

RW_KERNEL float index_of(const WorldMaterial* medium) {
  return medium != nullptr ? medium->ior : 1;
}

}  // namespace

RW_KERNEL_CALL Vertex::Vertex(const World& world, const SurfacePoint& point, Vec3f direction,
                              const WorldMaterial* medium)
    : surface(point),
      side(std::copysign(1.0F, -dot(direction, point.normal))),
      color(point.material->color * point.tint),
      medium(medium),
      beyond(medium) {
  const WorldMaterial& material = *surface.material;
  Vec3f normal = surface.shading_normal;
  if (material.uses_alpha) alpha = material.alpha;
  if (material.maps != nullptr) {
    read_maps(world);
    normal = mapped_normal(world, surface, kNormalMap);
  }
  if (material.uses_alpha && material.alpha_cutoff > 0) alpha = alpha >= material.alpha_cutoff ? 1 : 0;
  if (material.refracts()) find_media(world);
  frame = Frame<float>::around(facing_normal(surface.normal * side, normal * side, -direction));
  out = local_outwards(frame, direction);
}

RW_KERNEL_CALL Vec3f Vertex::coat_normal(const World& world) const {
  if (!surface.material->has_normal_map()) return {0, 0, 1};
  const Vec3f normal = mapped_normal(world, surface, kClearCoatNormalMap);
  return frame.to_local(facing_normal(surface.normal * side, normal * side, frame.to_world(out)));
}

RW_KERNEL_CALL void Vertex::read_maps(const World& world) {
  const WorldMaterial& material = *surface.material;
  if (material.has_map(kColorMap)) {
    const Rgba texel = surface.read(world, kColorMap);
    color *= texel.color;
    if (material.uses_alpha) alpha *= texel.alpha;
  }
  const auto apply = [&](MapSlot slot, auto MaterialValues::*value, const auto& channel_of) {
    if (!material.has_map(slot)) return;
    if (!mapped_) mapped_ = material;
    (*mapped_).*value *= channel_of(surface.read(world, slot));
  };
  const auto rgb = [](Rgba texel) { return texel.color; };
  const auto red = [](Rgba texel) { return texel.color.x; };
  const auto green = [](Rgba texel) { return texel.color.y; };
  const auto blue = [](Rgba texel) { return texel.color.z; };
  const auto fourth = [](Rgba texel) { return texel.alpha; };
  apply(kSpecularColorMap, &MaterialValues::specular_color, rgb);
  apply(kSheenMap, &MaterialValues::sheen, rgb);
  apply(kRoughnessMap, &MaterialValues::roughness, green);
  apply(kMetallicMap, &MaterialValues::metallic, blue);
  apply(kTransmissionMap, &MaterialValues::transmission, red);
  apply(kSpecularMap, &MaterialValues::specular, fourth);
  apply(kSheenRoughnessMap, &MaterialValues::sheen_roughness, fourth);
  apply(kClearCoatMap, &MaterialValues::clear_coat, red);
  apply(kClearCoatRoughnessMap, &MaterialValues::clear_coat_roughness, green);
}

RW_KERNEL_CALL void Vertex::find_media(const World& world) {
  const WorldMaterial* outside = nullptr;
  const WorldMaterial* inside = surface.material;
  if (!world.media.solids.empty()) {
    // Two solids that touch have two surfaces here, a rounding apart. Rays step over both at once.
    surface.clearance *= 4;
    outside = medium_at(world, surface.just_off(1));
    if (const WorldMaterial* found = medium_at(world, surface.just_off(-1))) inside = found;
    hidden_ = inside == outside;
  }
  medium = side > 0 ? outside : inside;
  beyond = side > 0 ? inside : outside;
  eta = index_of(beyond) / index_of(medium);
}

}  // namespace raywright
