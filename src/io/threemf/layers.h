// Layers of colours and pictures, baked into one.
#pragma once

#include <span>

#include "material/material.h"

namespace raywright::threemf {

struct Layer {
  /// Without a texture, the layer is this colour all over.
  Rgba color{};
  const Image<Rgba8>* texture = nullptr;
  std::array<bool, 2> is_cut_off{};
  bool multiplies = false;
  /// Whether its alpha is to be ignored.
  bool is_opaque = false;
};

/// Whether the layer is a texture that lets nothing through.
bool hides_all_below(const Layer& layer);

/// The size of the textures that coating with these layers makes: that of the largest.
Size coat_size(std::span<const Layer> layers);

/// Lays the layers over the material, from the first up. Where they cover it, it is plain plastic. Their
/// textures all lie as `layout` says.
void coat(Material& material, std::span<const Layer> layers, TextureLayout layout);

}  // namespace raywright::threemf
