#include "io/texture_cache.h"

#include "image/texture_file.h"

namespace raywright {

TexturePtr TextureCache::load(const std::string& name, const std::filesystem::path& folder,
                              const std::string& place) {
  const auto [entry, is_new] = textures_.try_emplace(folder / name);
  if (!is_new) return entry->second;
  try {
    const std::filesystem::path path = access_.find(name, folder);
    TexturePtr& texture = textures_[canonical(path)];
    if (!texture)
      texture = image_texture(std::make_shared<MipMap>(decode_texture(access_.read(path), path.string())));
    entry->second = texture;
  } catch (const Error& error) {
    warn_(place + ": a texture is left out: " + error.what());
  }
  return entry->second;
}

}  // namespace raywright
