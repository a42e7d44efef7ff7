#include "studio/ground.h"

namespace raywright {
namespace {

/// In model sizes. The gap is far too small to see, but keeps the underside of glass off the ground's plane.
constexpr double kGroundRadius = 200;
constexpr double kGroundGap = 1e-4;

NodePtr ground_under(const Bounds3d& model, Material material) {
  const double size = length(model.size());
  const Vec3d middle{model.center().x, model.lower.y - kGroundGap * size, model.center().z};
  Mesh square;
  for (const Vec3d corner : {Vec3d{-1, 0, -1}, Vec3d{-1, 0, 1}, Vec3d{1, 0, 1}, Vec3d{1, 0, -1}}) {
    square.positions.push_back(middle + corner * (kGroundRadius * size));
  }
  square.corners = {0, 1, 2, 0, 2, 3};
  material.is_ground = true;
  return std::make_shared<Node>(Node{.name = "ground",
                                     .material = std::make_shared<Material>(std::move(material)),
                                     .shape = std::make_shared<const Mesh>(std::move(square))});
}

}  // namespace

NodePtr shadow_catcher_under(const Bounds3d& model, Color color) {
  return ground_under(model, {{.color = color, .catches_shadows = true}});
}

NodePtr floor_under(const Bounds3d& model, const Look& look) {
  Material material = preset_material({look.material.value_or("matte"), look.color}, length(model.size()));
  // It has no inside, so glass is a polished slab with nothing to see under it.
  if (const auto* glass = std::get_if<Glass>(&material.bsdf))
    material = {{.bsdf = Pbr{.base = {.roughness = glass->roughness}},
                 .color = look.color.value_or(Color::all(0.02F))}};
  return ground_under(model, std::move(material));
}

}  // namespace raywright
