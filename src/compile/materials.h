// The materials of a world, each compiled once however many shapes use it.
#pragma once

#include <map>
#include <vector>

#include "compile/storage.h"
#include "compile/textures.h"
#include "kernel/world.h"
#include "scene/placement.h"

namespace raywright {

class MaterialList {
 public:
  explicit MaterialList(Storage& storage, bool filters = true)
      : storage_(storage), textures_(storage, filters) {}

  /// The start of a run of slots: one for each of the mesh's own materials, or a single one.
  uint32_t slots_for(const Mesh& mesh, const Placement& placement);

  /// Null stands for a neutral grey. A `painted` material is white, so that a mesh's colours show as they
  /// are.
  uint32_t index_of(const Material* material, bool painted = false, uint32_t part_id = 0);
  uint32_t index_of(const Placement& shape) { return index_of(shape.material, false, shape.part_id); }

  const WorldMaterial& operator[](uint32_t index) const { return materials_[index]; }
  const WorldMaterial& in_slot(uint32_t slot) const { return materials_[slots_[slot]]; }

  bool any_holds_medium() const;

  /// Hands the arrays to `world`. Nothing may be added after this.
  void finish(World& world);

 private:
  WorldMaterial compile(const Material& source, bool painted, uint32_t part_id);
  std::span<const FacetTable> facet_tables(const Material& source);

  Storage& storage_;
  TextureList textures_;
  std::vector<WorldMaterial> materials_;
  std::vector<uint32_t> slots_;
  std::map<std::tuple<const Material*, bool, uint32_t>, uint32_t> indices_;
  std::map<std::vector<uint32_t>, uint32_t> runs_;
  /// By index, roughness and, for a coat, its depth and model.
  std::map<std::tuple<float, float, float, bool, bool>, std::span<const FacetTable>> facet_tables_;
};

}  // namespace raywright
