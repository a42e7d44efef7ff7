#include "compile/materials.h"

#include "base/parallel.h"
#include "compile/facet_tables.h"
#include "compile/tables.h"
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
         bit(kHasMedia, material.has_interior() || material.exterior || material.refracts()) |
         bit(kRefracting, material.refracts()) | bit(kClear, material.bsdf_traits().is_clear) |
         bit(kEmissive, material.emits()) | bit(kShadowCatcher, material.catches_shadows) |
         bit(kBlend, !material.parts.empty()) | bit(kMatte, material.has_matte_lobe()) |
         bit(kAnisotropic, is_anisotropic) |
         bit(kDispersive, material.dispersion > 0 && material.refracts()) |
         bit(kSrgbTint, material.has_srgb_tint) | bit(kOneSided, material.one_sided) |
         bit(kCameraOnly, material.camera_only) | bit(kNamedMedia, material.names_its_media) |
         bit(kBlackBack, material.has_black_back) | bit(kTrustsNormals, material.trusts_normals) |
         bit(kSubsurface, material.is_subsurface) | bit(kLayered, material.layers.frequency != Vec3f{});
}

}  // namespace

uint32_t MaterialList::slots_for(const Mesh& mesh, const Placement& placement) {
  const bool painted = !mesh.colors.empty() && !placement.replaces_materials;
  std::vector<uint32_t> run;
  if (!placement.replaces_materials) {
    for (const MaterialPtr& own : mesh.materials) {
      run.push_back(index_of(own ? own.get() : placement.material, !own && painted, placement.part_id));
    }
  }
  if (run.empty()) run.push_back(index_of(placement.material, painted, placement.part_id));
  const auto [entry, added] = runs_.try_emplace(run, static_cast<uint32_t>(slots_.size()));
  if (added) slots_.insert(slots_.end(), run.begin(), run.end());
  return entry->second;
}

uint32_t MaterialList::index_of(const Material* material, bool painted, uint32_t part_id) {
  if (const auto known = indices_.find({material, painted, part_id}); known != indices_.end())
    return known->second;
  // A blend adds its parts first.
  const WorldMaterial compiled = compile(material != nullptr ? *material : Material{}, painted, part_id);
  materials_.push_back(compiled);
  return indices_[{material, painted, part_id}] = static_cast<uint32_t>(materials_.size() - 1);
}

WorldMaterial MaterialList::compile(const Material& source, bool painted, uint32_t part_id) {
  WorldMaterial material{source, traits_of(source)};
  material.part_id = part_id;
  if (const auto* pbr = std::get_if<Pbr>(&source.bsdf); pbr != nullptr && !pbr->has_layers())
    material.bsdf = pbr->base;
  material.nominal_color = painted ? Color::all(1) : source.color.value;
  material.color.value = painted ? Color::all(1) : source.real_color();
  material.holds_medium = source.has_interior();
  material.interior = source.medium_inside();
  material.interior.is_enclosed = source.refracts() || material.interior.ior != 1;
  for (const MediumPtr& medium : {source.interior_source, source.exterior_source}) {
    if (medium) storage_.share(medium);
  }
  material.facet_tables = facet_tables(source);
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
  for (const auto& [part, weight, side] : source.parts) {
    parts.push_back({index_of(part.get(), painted, part_id), weight, side});
    material.traits |= materials_[parts.back().material].traits;
    material.brightness = std::max(material.brightness, materials_[parts.back().material].brightness);
  }
  material.parts = storage_.keep(std::move(parts));
  return material;
}

std::span<const FacetTable> MaterialList::facet_tables(const Material& source) {
  constexpr int kMappedSteps = 32;
  const BsdfTraits traits = source.bsdf_traits();
  const auto* coat = std::get_if<Plastic>(&source.bsdf);
  float roughness = traits.roughness.value;
  if (coat == nullptr && (!traits.refracts || !traits.regains_bounces || Ggx{square(roughness)}.smooth()))
    return {};
  const FacetModel model = coat != nullptr ? coat->facets : FacetModel{};
  // Isotropic facets of the same mean square slope stand in for others.
  if (model.is_anisotropic())
    roughness = std::pow((std::pow(roughness, 4.0F) + std::pow(model.roughness_v.value, 4.0F)) / 2, 0.25F);
  const bool mapped = traits.roughness.is_textured();
  const auto [entry, added] =
      facet_tables_.try_emplace({source.ior, mapped ? -1 : roughness, coat != nullptr ? coat->depth : -1,
                                 model.is_beckmann, model.is_separable});
  if (added) {
    std::vector<FacetTable> tables(mapped ? kMappedSteps + 1 : 1);
    parallel_for(tables.size(), 1, [&](size_t i) {
      const float own = mapped ? static_cast<float>(i) / kMappedSteps : roughness;
      tables[i] = coat != nullptr
                      ? integrate_coat(source.ior, {{square(own)}, model.is_beckmann, model.is_separable},
                                       coat->depth)
                      : integrate_glass_loss(source.ior, own);
    });
    entry->second = storage_.keep(std::move(tables));
  }
  return entry->second;
}

bool MaterialList::any_holds_medium() const {
  return std::ranges::any_of(
      materials_, [](const WorldMaterial& own) { return own.holds_medium && !own.names_its_media; });
}

void MaterialList::finish(World& world) {
  std::vector<uint8_t> one_sided;
  one_sided.reserve(slots_.size());
  for (const uint32_t index : slots_) one_sided.push_back(static_cast<uint8_t>(materials_[index].one_sided));
  if (std::ranges::count(one_sided, 1) > 0) {
    world.geometry.one_sided =
        &storage_.keep_one(OneSidedTriangles{world.parts, storage_.keep(std::move(one_sided))});
  }
  const auto recentre = [&](Medium& medium) {
    if (medium.grids != nullptr)
      medium = storage_.share(
          transformed(std::make_shared<Medium>(medium), Transform::translation(-world.origin)));
  };
  for (WorldMaterial& material : materials_) {
    // They take longer to make than a small scene does.
    if (std::holds_alternative<PbrBase>(material.bsdf) || std::holds_alternative<Pbr>(material.bsdf))
      world.tables = &shared_tables();
    const double layers = dot(material.layers.origin - world.origin, to_double(material.layers.frequency));
    material.first_layer = static_cast<float>(layers - std::floor(layers));
    recentre(material.interior);
    if (material.exterior) recentre(*material.exterior);
  }
  world.texture_steps = textures_.finish();
  world.materials = storage_.keep(std::move(materials_));
  world.material_slots = storage_.keep(std::move(slots_));
}

}  // namespace raywright
