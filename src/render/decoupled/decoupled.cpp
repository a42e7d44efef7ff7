#include "render/decoupled/decoupled.h"

#include "material/bsdf/pbr.h"
#include "render/decoupled/resolve.h"

namespace raywright {

bool can_decouple(const RenderContext& context) {
  return context.view.lens_radius == 0 && !context.view.is_blurred &&
         context.tracing.world.media.around == nullptr &&
         std::ranges::none_of(context.tracing.world.materials, [](const WorldMaterial& material) {
           return material.uses_alpha || material.camera_only;
         });
}

bool suits_decoupling(const RenderContext& context) {
  const World& world = context.tracing.world;
  const auto is_dull = [](const WorldMaterial& material) {
    return material.bsdf_traits().is_dull && !material.emits();
  };
  return can_decouple(context) && world.environment.is_soft() && world.suns.lights.empty() &&
         world.emitters.emitters.empty() && std::ranges::all_of(world.materials, is_dull);
}

bool has_fine_shapes(const World& world) {
  return std::ranges::any_of(std::span(world.geometry.shapes, world.geometry.shape_count),
                             [](const PlacedShape& shape) {
                               return std::holds_alternative<const CurveView*>(shape.primitive) ||
                                      std::holds_alternative<const PointRun*>(shape.primitive);
                             });
}

Picture render_decoupled(const RenderContext& context, const RenderSettings& settings) {
  const ShadingCache cache(context, settings, settings.seed);
  return resolve(context, cache, cache.denoised({}), settings);
}

Picture DecoupledRenderer::render(int frame, const RenderSettings& settings, const Contexts& contexts) {
  const int reach = settings.decoupled->neighbours();
  if (reach == 0) return render_decoupled(contexts(frame), settings);
  const int frames = settings.decoupled->orbit_frames;
  std::erase_if(caches_, [&](const auto& known) {
    return (known.first - frame + reach + frames) % frames > 2 * reach;
  });
  const auto cache = [&](int offset) -> const ShadingCache& {
    const int number = (frame + offset + frames) % frames;
    std::shared_ptr<const ShadingCache>& known = caches_[number];
    if (!known)
      known = std::make_shared<ShadingCache>(contexts(number), settings, hash(settings.seed, number));
    return *known;
  };
  std::vector<ShadingCache::Pair> pairs;
  for (int offset = 1; offset <= reach; ++offset) pairs.push_back({cache(-offset), cache(offset)});
  const LightEstimates lighting = cache(0).denoised(pairs);
  return resolve(contexts(frame), cache(0), lighting, settings);
}

}  // namespace raywright
