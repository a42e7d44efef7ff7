#include "compile/textures.h"

#include <algorithm>

#include "image/levels.h"
#include "kernel/bvh/bvh.h"
#include "math/sobol.h"

namespace raywright {

uint32_t TextureList::program_for(const TextureSlots::Slot& slot) {
  const auto [entry, added] =
      programs_.try_emplace({slot.texture, slot.is_color}, static_cast<uint32_t>(steps_.size()));
  if (added) {
    add_steps(*slot.texture, slot.is_color);
    steps_.back().is_last = true;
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

void TextureList::add_steps(const Texture& texture, bool is_color) {
  for (const TextureSlots::Slot& input : texture.inputs.all())
    add_steps(*input.texture, is_color && input.is_color);
  steps_.push_back({texture.node, static_cast<uint32_t>(texture.inputs.all().size())});
  if (auto* image = std::get_if<ImageTexture>(&steps_.back().node)) {
    using Encoding = ImageTexture::Encoding;
    const bool is_srgb =
        image->channel != ImageTexture::Channel::kAlpha &&
        (image->encoding == Encoding::kByUse ? is_color : image->encoding == Encoding::kSrgb);
    const std::span<const MipLevel> levels = storage_.share(texture.image).levels(is_srgb);
    image->levels = levels.data();
    image->level_count = static_cast<int>(levels.size());
    image->level_values = level_values(is_srgb).data();
  }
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
