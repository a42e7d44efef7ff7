#include "compile/materials.h"

#include "base/parallel.h"
#include "compile/glass_loss.h"
#include "kernel/bsdf/bsdf.h"

namespace raywright {
namespace {

uint32_t traits_of(const WorldMaterial& material) {
  using enum MaterialTrait;
  const auto bit = [](MaterialTrait trait, bool holds) { return holds ? static_cast<uint32_t>(trait) : 0; };
  const bool is_thin_and_clear = material.kind == Material::Kind::kPbr && material.transmission > 0;
  return bit(kMapped, material.maps != nullptr) | bit(kMasked, material.uses_alpha) |
         bit(kRefracting, material.refracts()) | bit(kClear, material.refracts() || is_thin_and_clear) |
         bit(kEmissive, material.emission != Color{}) | bit(kShadowCatcher, material.catches_shadows);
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
  const auto [entry, added] =
      indices_.try_emplace({material, painted}, static_cast<uint32_t>(materials_.size()));
  if (!added) return entry->second;
  const Material& source = material != nullptr ? *material : Material{};
  materials_.push_back({source});
  add_maps(source, materials_.back());
  if (source.refracts() && source.kind != Material::Kind::kPhong)
    materials_.back().glass_losses = glass_losses(source);
  materials_.back().bsdf_kind = bsdf_kind_for(source);
  materials_.back().traits = traits_of(materials_.back());
  if (painted) materials_.back().color = Color::all(1);
  return entry->second;
}

void MaterialList::add_maps(const Material& source, WorldMaterial& material) {
  std::vector<TextureView> views(kMapSlots);
  for (size_t slot = 0; slot < kMapSlots; ++slot) {
    if (!source.maps[slot].texture) continue;
    const Texture& texture = storage_.share(source.maps[slot].texture);
    views[slot] = {source.maps[slot].layout, texture.image.pixels, texture.image.size,
                   texture.checker.value_or(std::array<Color, 2>{})};
    material.mapped_slots |= 1U << slot;
  }
  if (material.mapped_slots != 0) material.maps = storage_.keep(std::move(views)).data();
}

std::span<const GlassLoss> MaterialList::glass_losses(const Material& source) {
  constexpr int kMappedSteps = 32;
  const bool mapped = source.maps[kRoughnessMap].texture != nullptr;
  if (Ggx{square(source.roughness)}.smooth()) return {};
  const auto [entry, added] = glass_losses_.try_emplace({source.ior, mapped ? -1 : source.roughness});
  if (added) {
    std::vector<GlassLoss> losses(mapped ? kMappedSteps + 1 : 1);
    parallel_for(losses.size(), 1, [&](size_t i) {
      losses[i] =
          integrate_glass_loss(source.ior, mapped ? static_cast<float>(i) / kMappedSteps : source.roughness);
    });
    entry->second = storage_.keep(std::move(losses));
  }
  return entry->second;
}

bool MaterialList::any_refracts() const {
  return std::ranges::any_of(materials_, &MaterialValues::refracts);
}

void MaterialList::finish(World& world) {
  std::vector<uint8_t> one_sided;
  one_sided.reserve(slots_.size());
  for (const uint32_t index : slots_) one_sided.push_back(static_cast<uint8_t>(materials_[index].one_sided));
  if (std::ranges::count(one_sided, 1) > 0 && std::ranges::any_of(world.parts, &Part::is_sheet)) {
    world.geometry.one_sided =
        &storage_.keep_one(OneSidedTriangles{world.parts, storage_.keep(std::move(one_sided))});
  }
  world.materials = storage_.keep(std::move(materials_));
  world.material_slots = storage_.keep(std::move(slots_));
}

}  // namespace raywright
