#include "texture/texture.h"

#include <fmt/core.h>

#include "base/error.h"

namespace raywright {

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

Textured<Color> tinted(const Textured<Color>& one, const Textured<Color>& other) {
  const Color value = one.value * other.value;
  if (!one.texture || !other.texture) return {value, one.texture ? one.texture : other.texture};
  TextureSlots inputs;
  const ScaleTexture node{inputs.add(as_grey({1, one.texture})), inputs.add(as_grey({1, other.texture}))};
  return {value, std::make_shared<Texture>(node, std::move(inputs))};
}

Textured<Color> color_mixture(const Textured<Color>& first, const Textured<Color>& second,
                              const Textured<float>& share, bool extrapolates) {
  if (!first.texture && !second.texture && !share.texture)
    return {mix(first.value, second.value, share.value)};
  TextureSlots inputs;
  const MixTexture node{inputs.add(first), inputs.add(second), inputs.add(share), extrapolates};
  return {Color::all(1), std::make_shared<Texture>(node, std::move(inputs))};
}

Textured<float> product(const Textured<float>& one, const Textured<float>& other) {
  return green_of(tinted(as_grey(one), as_grey(other)));
}

Textured<float> mixture(const Textured<float>& first, const Textured<float>& second,
                        const Textured<float>& share) {
  return green_of(color_mixture(as_grey(first), as_grey(second), share));
}

Textured<float> power(const Textured<float>& base, float exponent) {
  const float value = std::pow(std::max(base.value, 0.0F), exponent);
  if (!base.texture || exponent == 1) return {value, base.texture};
  TextureSlots inputs;
  const PowerTexture node{inputs.add(as_grey({1, base.texture})), exponent};
  return {value, std::make_shared<Texture>(node, std::move(inputs))};
}

}  // namespace raywright
