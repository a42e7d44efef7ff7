#include "io/gltf/textures.h"

#include <fmt/format.h>

#include <utility>

#include "base/parallel.h"
#include "base/words.h"
#include "image/texture_file.h"
#include "scene/model_limits.h"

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

/// An extension's image comes before the texture's own, which is for readers that cannot decode that.
Json image_index_of(const Json& texture) {
  Json own = texture["source"];
  if (Json webp = texture.extension("EXT_texture_webp")["source"]) return webp;
  Json ktx2 = texture.extension("KHR_texture_basisu")["source"];
  return ktx2 && (!own || can_decode_ktx2()) ? ktx2 : own;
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

void Textures::request(const Json& info, Use use) {
  const Json texture = info["index"].follow("textures");
  const Json index = image_index_of(texture);
  if (!index) return document_.leave_out("textures that have no PNG, JPEG, WebP or KTX2 image");
  const size_t source = source_of(index.follow("images"), index.whole());
  sources_[source].uses.push_back(std::move(use));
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
  try {
    source.image = std::make_shared<MipMap>(decode_texture(source.bytes, source.name));
  } catch (const Error& error) {
    source.fault = error.what();
    return 0;
  }
  return std::visit([](const auto& image) { return image.size.area(); }, source.image->image());
}

void Textures::finish() {
  const std::span<Source> fresh = std::span(sources_).subspan(std::exchange(decoded_, sources_.size()));
  parallel_for(fresh.size(), 1, [&](size_t i) {
    if (pixels_ <= kMaxTexturePixels) pixels_ += decode(fresh[i]);
  });
  check_limit(pixels_, kMaxTexturePixels, "pixels of textures");
  for (const Source& source : fresh) {
    if (!source.image) document_.file().warn("a texture is left out: " + source.fault);
  }
  for (Source& source : sources_) {
    for (const Use& use : std::exchange(source.uses, {})) use(source.image);
  }
}

}  // namespace raywright::gltf
