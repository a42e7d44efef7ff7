// The textures of a world, each compiled once however many materials use it.
#pragma once

#include <map>

#include "compile/storage.h"
#include "texture/program.h"

namespace raywright {

class TextureList {
 public:
  /// See append_program.
  TextureList(Storage& storage, bool filters) : storage_(storage), filters_(filters) {}

  /// The place of its program's first step.
  uint32_t program_for(const TextureSlots::Slot& slot);
  /// Roughly its mean, but never black. White for kNone.
  Color typical_value(uint32_t program) const;
  /// Nothing may be added after this.
  std::span<const TextureStep> finish() { return storage_.keep(std::move(steps_)); }

 private:
  Storage& storage_;
  bool filters_;
  std::vector<TextureStep> steps_;
  std::map<std::pair<TexturePtr, bool>, uint32_t> programs_;
};

/// Of those of its nodes that go by the position; infinite if none does.
float finest_detail(const Texture& texture);
bool has_image(const Texture& texture);

}  // namespace raywright
