// The images of a glTF file's materials. Those in use are decoded together, in parallel.
#pragma once

#include "io/gltf/document.h"

namespace raywright::gltf {

/// An index of refraction at which the gloss is all of the specular colour. glTF writes it as 0.
inline constexpr float kMirrorIor = 1000;

/// How the texture of a `textureInfo` object lies, on coordinates whose v has been turned to run upwards.
TextureLayout layout_of(const Json& info);

class Textures {
 public:
  explicit Textures(Document& document) : document_(document) {}

  /// Asks for the texture of `info` to go into a material, which must last until finish(). With a
  /// `glossiness`, it gets a map of roughness made from that times the image's alpha.
  void request(const Json& info, Material& material, MapSlot slot, std::optional<float> glossiness = {});

  /// Fills in what was asked for. An image that cannot be had costs a warning.
  void finish();

 private:
  struct Use {
    Material* material;
    MapSlot slot;
    std::optional<float> glossiness;
  };

  struct Source {
    std::string name;
    std::string_view bytes{};
    std::string fault{};
    std::vector<Use> uses{};
  };

  size_t source_of(const Json& image, size_t index);
  static size_t decode(Source& source);

  Document& document_;
  std::vector<Source> sources_;
  /// Images that have the same bytes share a source.
  std::map<size_t, size_t> by_image_;
  std::map<std::pair<const char*, size_t>, size_t> by_bytes_;
};

}  // namespace raywright::gltf
