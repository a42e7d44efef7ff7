// Making and reading the textures of materials, for tests.
#pragma once

#include "compile/materials.h"
#include "kernel/surface_point.h"

namespace raywright {

inline TexturePtr texture_of(AnyImage image) {
  return image_texture(std::make_shared<MipMap>(std::move(image)));
}

/// Of an input whose texture is a plain 8-bit image.
template <typename T>
const Image<Rgba8>& image_of(const Material& material, const Input<T>& input) {
  return std::get<Image<Rgba8>>(material.textures[input].texture->image->image());
}

template <typename T>
TextureLayout layout_of(const Material& material, const Input<T>& input) {
  return std::get<ImageTexture>(material.textures[input].texture->node).layout;
}

/// As the kernel works it out.
template <typename T>
T value_at(const Material& material, const Input<T>& input,
           const TexturePointOf<float>& point = {{0.5F, 0.5F}}) {
  Storage storage;
  World world;
  MaterialList list(storage);
  const uint32_t index = list.index_of(&material);
  list.finish(world);
  const Color texel = read_textures(world, world.materials[index].program_of(input), point);
  if constexpr (std::is_same_v<T, float>) {
    return input.value * texel.y;
  } else {
    return input.value * texel;
  }
}

inline const Pbr& pbr_of(const Material& material) {
  return std::get<Pbr>(material.bsdf);
}

}  // namespace raywright
