#include "texture/texture.h"

#include <fmt/core.h>

#include "base/error.h"

namespace raywright {
namespace {

Textured<Color> as_grey(const Textured<float>& number) {
  return {Color::all(number.value), number.texture};
}

}  // namespace

Texture::Texture(const AnyTexture& node, TextureSlots inputs, MipMapPtr image)
    : node(node), inputs(std::move(inputs)), image(std::move(image)) {
  for (size_t waiting = 0; const TextureSlots::Slot& slot : this->inputs.all()) {
    nodes += slot.texture->nodes;
    stack = std::max(stack, waiting++ + slot.texture->stack);
  }
  if (nodes > kMaxTextureNodes)
    throw Error(fmt::format("a texture is made of more textures than the limit of {}", kMaxTextureNodes));
  if (stack > kMaxTextureStack)
    throw Error(fmt::format("textures nest deeper than the limit of {}", kMaxTextureStack));
}

TexturePtr image_texture(MipMapPtr image, const TextureLayout& layout, ImageTexture::Channel channel) {
  if (!image) return nullptr;
  return std::make_shared<Texture>(ImageTexture{layout, channel}, TextureSlots(), std::move(image));
}

Textured<float> product(const Textured<float>& one, const Textured<float>& other) {
  const float value = one.value * other.value;
  if (!one.texture || !other.texture) return {value, one.texture ? one.texture : other.texture};
  TextureSlots inputs;
  const ScaleTexture node{inputs.add(as_grey({1, one.texture})), inputs.add(as_grey({1, other.texture}))};
  return {value, std::make_shared<Texture>(node, std::move(inputs))};
}

Textured<float> mixture(const Textured<float>& first, const Textured<float>& second,
                        const Textured<float>& share) {
  if (!first.texture && !second.texture && !share.texture)
    return {mix(first.value, second.value, share.value)};
  TextureSlots inputs;
  const MixTexture node{inputs.add(as_grey(first)), inputs.add(as_grey(second)), inputs.add(share)};
  return {1, std::make_shared<Texture>(node, std::move(inputs))};
}

}  // namespace raywright
