#include "io/gltf/textures.h"

#include <fmt/format.h>

#include <atomic>

#include "base/parallel.h"
#include "base/words.h"
#include "image/image_file.h"
#include "io/model_limits.h"

namespace raywright::gltf {
namespace {

TextureLayout::Wrap wrap_of(const Json& mode) {
  switch (mode.whole(0)) {
    case 33071: return TextureLayout::Wrap::kClamp;
    case 33648: return TextureLayout::Wrap::kMirror;
    default: return TextureLayout::Wrap::kRepeat;
  }
}

Vec2f narrowed(double x, double y) {
  return {static_cast<float>(std::clamp(x, -kMaxCoordinate, kMaxCoordinate)),
          static_cast<float>(std::clamp(y, -kMaxCoordinate, kMaxCoordinate))};
}

TexturePtr roughness_from(Texture texture, float glossiness) {
  for (Rgba8& pixel : texture.image.pixels)
    pixel.g = static_cast<uint8_t>(std::lround(255 - glossiness * static_cast<float>(pixel.a)));
  return std::make_shared<const Texture>(std::move(texture));
}

/// Some factors are usually 1 and leave all to their map. Alone, they would make a surface all glow or
/// mirror.
void do_without(Material& material, MapSlot slot) {
  if (slot == kEmissionMap && material.kind != Material::Kind::kUnlit) material.emission = {};
  if (slot == kMetallicMap) material.metallic = 0;
  if (slot == kSpecularColorMap && material.ior == kMirrorIor) material.ior = MaterialValues().ior;
}

}  // namespace

TextureLayout layout_of(const Json& info) {
  constexpr size_t kNearestFilter = 9728;
  const Json transform = info.extension("KHR_texture_transform");
  const auto [left, top] = transform["offset"].numbers<2>({0, 0});
  const auto [width, height] = transform["scale"].numbers<2>({1, 1});
  const double angle = transform["rotation"].number(0), sine = std::sin(angle), cosine = std::cos(angle);
  TextureLayout layout{.u = narrowed(cosine * width, sine * width),
                       .v = narrowed(-sine * height, cosine * height),
                       .origin = narrowed(left + sine * height, 1 - top - cosine * height)};
  if (const Json index = info["index"].follow("textures")["sampler"]) {
    const Json sampler = index.follow("samplers");
    layout.wrap_u = wrap_of(sampler["wrapS"]);
    layout.wrap_v = wrap_of(sampler["wrapT"]);
    layout.nearest = sampler["magFilter"].whole(0) == kNearestFilter;
  }
  return layout;
}

void Textures::request(const Json& info, Material& material, MapSlot slot, std::optional<float> glossiness) {
  const Json texture = info["index"].follow("textures");
  const Json webp = texture.extension("EXT_texture_webp")["source"];
  const Json index = webp ? webp : texture["source"];
  if (!index) return document_.leave_out("textures that have no PNG, JPEG or WebP image");
  const size_t source = source_of(index.follow("images"), index.whole());
  sources_[source].uses.push_back({&material, slot, glossiness});
}

size_t Textures::source_of(const Json& image, size_t index) {
  const auto [entry, is_new] = by_image_.try_emplace(index, sources_.size());
  if (!is_new) return entry->second;
  const Json uri = image["uri"];
  Source source{uri && !uri.text().starts_with("data:") ? quote(uri.text())
                                                        : fmt::format("images[{}]", index)};
  try {
    source.bytes = uri ? document_.resource(uri) : document_.view(image["bufferView"]);
    entry->second =
        by_bytes_.try_emplace({source.bytes.data(), source.bytes.size()}, sources_.size()).first->second;
  } catch (const Error& error) {
    source.fault = error.what();
  }
  if (entry->second == sources_.size()) sources_.push_back(std::move(source));
  return entry->second;
}

/// Returns how many pixels it made.
size_t Textures::decode(Source& source) {
  if (!source.fault.empty()) return 0;
  TexturePtr texture;
  try {
    texture = std::make_shared<const Texture>(Texture{decode_image(source.bytes, source.name)});
  } catch (const Error& error) {
    source.fault = error.what();
    return 0;
  }
  const size_t area = texture->image.size.area();
  std::map<float, TexturePtr> roughness_maps;
  for (const Use& use : source.uses) {
    TexturePtr& map = use.glossiness ? roughness_maps[*use.glossiness] : texture;
    if (roughness_maps.size() * area > kMaxTexturePixels) break;
    if (!map) map = roughness_from(*texture, *use.glossiness);
    use.material->maps[use.slot].texture = map;
  }
  return area * (1 + roughness_maps.size());
}

void Textures::finish() {
  std::atomic<size_t> pixels = 0;
  parallel_for(sources_.size(), 1, [&](size_t i) {
    if (pixels <= kMaxTexturePixels) pixels += decode(sources_[i]);
  });
  check_limit(pixels, kMaxTexturePixels, "pixels of textures");
  for (const Source& source : sources_) {
    if (source.fault.empty()) continue;
    document_.file().warn("a texture is left out: " + source.fault);
    for (const Use& use : source.uses) do_without(*use.material, use.slot);
  }
}

}  // namespace raywright::gltf
