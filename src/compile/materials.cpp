#include "compile/materials.h"

#include "base/parallel.h"
#include "compile/glass_loss.h"
#include "kernel/bsdf.h"

namespace raywright {
namespace {

uint32_t traits_of(const Material& material) {
  using enum MaterialTrait;
  const auto bit = [](MaterialTrait trait, bool holds) { return holds ? static_cast<uint32_t>(trait) : 0; };
  const auto& slots = material.textures.all();
  const auto* pbr = std::get_if<Pbr>(&material.bsdf);
  const bool is_bent = material.normal_map.is_textured() || material.bump.is_textured() ||
                       (pbr != nullptr && pbr->clear_coat_normal_map.is_textured());
  const bool is_anisotropic = material.bsdf_traits().is_anisotropic;
  return bit(kTextured, !slots.empty() || is_anisotropic) |
         bit(kFiltered,
             !material.alpha.is_textured() &&
                 std::ranges::any_of(slots, [](const auto& slot) { return has_image(*slot.texture); })) |
         bit(kNormalMapped, is_bent) | bit(kMasked, material.uses_alpha) |
         bit(kHasMedia, material.has_interior() || material.exterior) |
         bit(kRefracting, material.refracts()) | bit(kClear, material.bsdf_traits().is_clear) |
         bit(kEmissive, material.emits()) | bit(kShadowCatcher, material.catches_shadows) |
         bit(kBlend, !material.parts.empty()) | bit(kMatte, material.has_matte_lobe()) |
         bit(kAnisotropic, is_anisotropic) |
         bit(kDispersive, material.dispersion > 0 && material.refracts()) |
         bit(kSrgbTint, material.has_srgb_tint) | bit(kOneSided, material.one_sided) |
         bit(kCameraOnly, material.camera_only);
}

}  // namespace

uint32_t MaterialList::slots_for(const Mesh& mesh, const Placement& placement) {
  const bool painted = !mesh.colors.empty() && !placement.replaces_materials;
  std::vector<uint32_t> run;
  if (!placement.replaces_materials) {
    for (const MaterialPtr& own : mesh.materials) {
      run.push_back(own ? index_of(own.get(), false) : index_of(placement.material, painted));
    }
  }
  if (run.empty()) run.push_back(index_of(placement.material, painted));
  const auto [entry, added] = runs_.try_emplace(run, static_cast<uint32_t>(slots_.size()));
  if (added) slots_.insert(slots_.end(), run.begin(), run.end());
  return entry->second;
}

uint32_t MaterialList::index_of(const Material* material, bool painted) {
  if (const auto known = indices_.find({material, painted}); known != indices_.end()) return known->second;
  // A blend adds its parts first.
  const WorldMaterial compiled = compile(material != nullptr ? *material : Material{}, painted);
  materials_.push_back(compiled);
  return indices_[{material, painted}] = static_cast<uint32_t>(materials_.size() - 1);
}

WorldMaterial MaterialList::compile(const Material& source, bool painted) {
  WorldMaterial material{source, traits_of(source)};
  if (const auto* pbr = std::get_if<Pbr>(&source.bsdf); pbr != nullptr && !pbr->has_layers())
    material.bsdf = pbr->base;
  if (painted) material.color.value = Color::all(1);
  if (source.refracts()) {
    material.holds_medium = true;
    material.interior = source.medium_inside();
    material.glass_losses = glass_losses(source);
  }
  std::vector<uint32_t> programs;
  for (const TextureSlots::Slot& slot : source.textures.all())
    programs.push_back(textures_.program_for(slot));
  material.programs = storage_.keep(std::move(programs));
  if (const TexturePtr bump = source.textures[source.bump].texture; bump && finest_detail(*bump) < kInfinity)
    material.bump_step = finest_detail(*bump);
  if (source.parts.empty())
    material.brightness =
        luminance(source.emission.value * textures_.typical_value(material.program_of(source.emission)));
  std::vector<WorldBlendPart> parts;
  for (const auto& [part, weight] : source.parts) {
    parts.push_back({index_of(part.get(), painted), weight});
    material.traits |= materials_[parts.back().material].traits;
    material.brightness = std::max(material.brightness, materials_[parts.back().material].brightness);
  }
  material.parts = storage_.keep(std::move(parts));
  return material;
}

std::span<const GlassLoss> MaterialList::glass_losses(const Material& source) {
  constexpr int kMappedSteps = 32;
  const Input<float> roughness = source.bsdf_traits().roughness;
  const bool mapped = roughness.is_textured();
  if (Ggx{square(roughness.value)}.smooth()) return {};
  const auto [entry, added] = glass_losses_.try_emplace({source.ior, mapped ? -1 : roughness.value});
  if (added) {
    std::vector<GlassLoss> losses(mapped ? kMappedSteps + 1 : 1);
    parallel_for(losses.size(), 1, [&](size_t i) {
      losses[i] =
          integrate_glass_loss(source.ior, mapped ? static_cast<float>(i) / kMappedSteps : roughness.value);
    });
    entry->second = storage_.keep(std::move(losses));
  }
  return entry->second;
}

bool MaterialList::any_holds_medium() const {
  return std::ranges::any_of(materials_, &MaterialValues::holds_medium);
}

void MaterialList::finish(World& world) {
  std::vector<uint8_t> one_sided;
  one_sided.reserve(slots_.size());
  for (const uint32_t index : slots_) one_sided.push_back(static_cast<uint8_t>(materials_[index].one_sided));
  if (std::ranges::count(one_sided, 1) > 0) {
    world.geometry.one_sided =
        &storage_.keep_one(OneSidedTriangles{world.parts, storage_.keep(std::move(one_sided))});
  }
  world.texture_steps = textures_.finish();
  world.materials = storage_.keep(std::move(materials_));
  world.material_slots = storage_.keep(std::move(slots_));
}

}  // namespace raywright
