// The colours of a STEP file's faces and bodies.
#pragma once

#include <unordered_map>

#include "base/error.h"
#include "io/step/exchange_file.h"
#include "material/material.h"

namespace raywright::step {

class Styles {
 public:
  /// A style that cannot be read costs only its colour.
  Styles(const ExchangeFile& file, const WarningSink& warn);

  /// The entity's own, or else `inherited`, which may be null.
  MaterialPtr of(const Entity& entity, const MaterialPtr& inherited) const {
    const auto own = materials_.find(entity.id());
    return own != materials_.end() ? own->second : inherited;
  }

 private:
  std::unordered_map<uint64_t, MaterialPtr> materials_;
};

/// Numbers the materials of one mesh.
class MaterialSlots {
 public:
  explicit MaterialSlots(std::vector<MaterialPtr>& materials) : materials_(materials) {}

  uint16_t slot_for(const MaterialPtr& material, const Entity& face);

 private:
  std::vector<MaterialPtr>& materials_;
  std::unordered_map<const Material*, uint16_t> slots_;
};

}  // namespace raywright::step
