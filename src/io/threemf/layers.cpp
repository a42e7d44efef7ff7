#include "io/threemf/layers.h"

#include "base/parallel.h"
#include "image/levels.h"

namespace raywright::threemf {
namespace {

/// At a pixel of a picture of the given size, or just outside it.
Rgba layer_at(const Layer& layer, int x, int y, Size size) {
  Rgba value = layer.color;
  if (layer.texture != nullptr) {
    if ((layer.is_cut_off[0] && (x < 0 || x >= size.width)) ||
        (layer.is_cut_off[1] && (y < 0 || y >= size.height))) {
      return {{}, 0};
    }
    const Image<Rgba8>& image = *layer.texture;
    const auto scaled = [](int at, int from, int to) {
      return std::clamp(static_cast<int>((at + 0.5) * to / from), 0, to - 1);
    };
    value = to_linear(
        image.at(scaled(x, size.width, image.size.width), scaled(y, size.height, image.size.height)));
  }
  if (layer.is_opaque) value.alpha = 1;
  return value;
}

/// The colour over `base`, and as its alpha, the share that the layers cover.
Rgba blend(Color base, std::span<const Layer> layers, int x, int y, Size size) {
  Rgba total{base, 0};
  for (const Layer& layer : layers) {
    const Rgba value = layer_at(layer, x, y, size);
    if (!layer.multiplies) {
      total = mix(total, Rgba{value.color, 1}, value.alpha);
    } else if (&layer == layers.data()) {
      total = {value.color, 1};  // the specification has the material itself take no part in a product
    } else {
      total = mix(Rgba{base, 0}, Rgba{total.color * value.color, total.alpha}, value.alpha);
    }
  }
  return total;
}

}  // namespace

bool hides_all_below(const Layer& layer) {
  if (layer.texture == nullptr || layer.multiplies || layer.is_cut_off[0] || layer.is_cut_off[1])
    return false;
  return layer.is_opaque ||
         std::ranges::all_of(layer.texture->pixels, [](Rgba8 pixel) { return pixel.a == 255; });
}

Size coat_size(std::span<const Layer> layers) {
  Size size{1, 1};
  for (const Layer& layer : layers) {
    if (layer.texture != nullptr && layer.texture->size.area() > size.area()) size = layer.texture->size;
  }
  return size;
}

void coat(Material& material, std::span<const Layer> layers, TextureLayout layout) {
  Pbr& pbr = std::get<Pbr>(material.bsdf);
  const Size size = coat_size(layers);
  if (std::ranges::none_of(layers, &Layer::texture)) {
    const auto [color, cover] = blend(material.color.value, layers, 0, 0, size);
    material.color = color;
    pbr.base.metallic.value *= 1 - cover;
    pbr.transmission.value *= 1 - cover;
    return;
  }
  // Clamping spreads a margin of one pixel over all that lies outside.
  const int margin_x = layout.wrap_u == TextureLayout::Wrap::kClamp ? 1 : 0;
  const int margin_y = layout.wrap_v == TextureLayout::Wrap::kClamp ? 1 : 0;
  const Size full{size.width + 2 * margin_x, size.height + 2 * margin_y};
  const auto share = [](int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); };
  layout.u.x = share(size.width, full.width);
  layout.v.y = share(size.height, full.height);
  layout.origin = {share(margin_x, full.width), share(margin_y, full.height)};

  const bool shows_cover = pbr.base.metallic.value > 0 || pbr.transmission.value > 0;
  Image<Rgba8> colors(full);
  Image<Rgba8> bare(shows_cover ? full : Size{});
  parallel_for(full.height, 16, [&](size_t row) {
    const int y = static_cast<int>(row);
    for (int x = 0; x < full.width; ++x) {
      const auto [color, cover] = blend(material.color.value, layers, x - margin_x, y - margin_y, size);
      colors.at(x, y) = to_levels(linear_to_srgb(color));
      if (shows_cover) bare.at(x, y) = {.g = to_level(1 - cover)};
    }
  });
  material.color = Color::all(1);
  material.textures.attach(material.color,
                           image_texture(std::make_shared<MipMap>(std::move(colors)), layout));
  if (!shows_cover) return;
  const TexturePtr uncovered = image_texture(std::make_shared<MipMap>(std::move(bare)), layout);
  material.textures.attach(pbr.base.metallic, uncovered);
  material.textures.attach(pbr.transmission, uncovered);
}

}  // namespace raywright::threemf
