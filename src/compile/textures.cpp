#include "compile/textures.h"

#include <algorithm>

#include "kernel/bvh/bvh.h"
#include "math/sobol.h"

namespace raywright {

uint32_t TextureList::program_for(const TextureSlots::Slot& slot) {
  const auto [entry, added] =
      programs_.try_emplace({slot.texture, slot.is_color}, static_cast<uint32_t>(steps_.size()));
  if (added) {
    storage_.share(slot.texture);
    append_program(slot, steps_, filters_);
  }
  return entry->second;
}

Color TextureList::typical_value(uint32_t program) const {
  constexpr int kSide = 8;
  // The points may all miss a small bright spot.
  constexpr float kLeast = 0.01F;
  if (program == kNone) return Color::all(1);
  Color sum;
  for (uint32_t i = 0; i < kSide * kSide; ++i) {
    const Vec2f uv = Sampler(0, i, 0).pair(0);
    const TexturePointOf<float> point{uv, uv, {uv.x, uv.y, uv.x}, {1.0F / kSide, 0}, {0, 1.0F / kSide}};
    sum += run_texture(&steps_[program], point);
  }
  return max(sum / (kSide * kSide), Color::all(kLeast));
}

float finest_detail(const Texture& texture) {
  float finest = std::visit(
      [](const auto& node) {
        if constexpr (requires { node.finest_detail(); }) return node.finest_detail();
        return kInfinity;
      },
      texture.node);
  for (const TextureSlots::Slot& input : texture.inputs.all())
    finest = std::min(finest, finest_detail(*input.texture));
  return finest;
}

bool has_image(const Texture& texture) {
  return texture.image || std::ranges::any_of(texture.inputs.all(), [](const TextureSlots::Slot& input) {
           return has_image(*input.texture);
         });
}

}  // namespace raywright
