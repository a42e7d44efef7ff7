#include "compile/materials.h"

namespace raywright {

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
  TextureView texture;
  if (source.maps[kColorMap].texture) {
    const Image<Rgba8>& image = storage_.share(source.maps[kColorMap].texture).image;
    texture = {image.pixels, image.size};
  }
  materials_.push_back({source, texture});
  if (painted) materials_.back().color = Color::all(1);
  return entry->second;
}

void MaterialList::finish(World& world) {
  world.materials = storage_.keep(std::move(materials_));
  world.material_slots = storage_.keep(std::move(slots_));
}

}  // namespace raywright
