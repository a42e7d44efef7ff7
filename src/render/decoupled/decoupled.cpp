#include "render/decoupled/decoupled.h"

#include "material/bsdf/pbr.h"
#include "render/decoupled/painter.h"

namespace raywright {

bool suits_decoupling(const Shot& shot) {
  constexpr float kRoughEnough = 0.3F;
  const World& world = shot.tracing.world;
  const auto is_dull = [](const WorldMaterial& material) {
    const auto* base = std::get_if<PbrBase>(&material.bsdf);
    return !material.uses_alpha && !material.emits() && !material.is(MaterialTrait::kBlend) &&
           (std::holds_alternative<Diffuse>(material.bsdf) ||
            (base != nullptr && base->metallic.value == 0 && base->roughness.value >= kRoughEnough &&
             !base->roughness.is_textured()));
  };
  return shot.view.lens_radius == 0 && world.environment.is_soft() && world.suns.lights.empty() &&
         world.emitters.emitters.empty() && std::ranges::all_of(world.materials, is_dull);
}

Picture render_decoupled(const Shot& shot, const RenderSettings& settings) {
  const LightField field(shot, settings, settings.seed);
  return paint(shot, field, field.settled({}), settings);
}

Picture DecoupledRenderer::render(int frame, const RenderSettings& settings, const Shots& shots) {
  const int reach = DecoupledEffort::of(settings).neighbours;
  if (reach == 0) return render_decoupled(shots(frame), settings);
  const int frames = settings.decoupled->orbit_frames;
  std::erase_if(fields_, [&](const auto& known) {
    return (known.first - frame + reach + frames) % frames > 2 * reach;
  });
  const auto field = [&](int offset) -> const LightField& {
    const int number = (frame + offset + frames) % frames;
    std::shared_ptr<const LightField>& known = fields_[number];
    if (!known) known = std::make_shared<LightField>(shots(number), settings, hash(settings.seed, number));
    return *known;
  };
  std::vector<LightField::Pair> pairs;
  for (int offset = 1; offset <= reach; ++offset) pairs.push_back({field(-offset), field(offset)});
  const Lighting lighting = field(0).settled(pairs);
  return paint(shots(frame), field(0), lighting, settings);
}

}  // namespace raywright
