#include "texture/program.h"

#include "image/levels.h"

namespace raywright {
namespace {

void append_steps(const Texture& texture, bool is_color, bool filters, std::vector<TextureStep>& steps) {
  for (const TextureSlots::Slot& input : texture.inputs.all())
    append_steps(*input.texture, is_color && input.is_color, filters, steps);
  steps.push_back({texture.node, static_cast<uint32_t>(texture.inputs.all().size())});
  if (auto* image = std::get_if<ImageTexture>(&steps.back().node)) {
    using Encoding = ImageTexture::Encoding;
    const bool is_srgb =
        image->channel != ImageTexture::Channel::kAlpha &&
        (image->encoding == Encoding::kByUse ? is_color : image->encoding == Encoding::kSrgb);
    const std::span<const MipLevel> levels =
        filters ? texture.image->levels(is_srgb) : texture.image->first_level();
    image->levels = levels.data();
    image->level_count = static_cast<int>(levels.size());
    image->level_values = level_values(is_srgb || image->has_srgb_alpha).data();
  }
}

}  // namespace

void append_program(const TextureSlots::Slot& slot, std::vector<TextureStep>& steps, bool filters) {
  append_steps(*slot.texture, slot.is_color, filters, steps);
  steps.back().is_last = true;
}

}  // namespace raywright
