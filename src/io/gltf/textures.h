// The images of a glTF file's materials. Those in use are decoded together, in parallel.
#pragma once

#include <atomic>
#include <functional>

#include "io/gltf/document.h"

namespace raywright::gltf {

/// How the texture of a `textureInfo` object lies, on coordinates whose v has been turned to run upwards.
TextureLayout layout_of(const Json& info);

class Textures {
 public:
  explicit Textures(Document& document) : document_(document) {}

  /// Hears of the image, or of null if that cannot be had.
  using Use = std::function<void(const MipMapPtr&)>;

  /// Asks for the image of `info`.
  void request(const Json& info, Use use);
  /// Fills in what was asked for since the last time. Each image is decoded once; one that cannot be had
  /// costs a warning.
  void finish();

 private:
  struct Source {
    std::string name;
    std::string_view bytes{};
    std::string fault{};
    std::vector<Use> uses{};
    MipMapPtr image{};
  };

  size_t source_of(const Json& image, size_t index);
  static size_t decode(Source& source);

  Document& document_;
  std::vector<Source> sources_;
  /// How many of those have been decoded, and their pixels.
  size_t decoded_ = 0;
  std::atomic<size_t> pixels_ = 0;
  /// Images that have the same bytes share a source.
  std::map<size_t, size_t> by_image_;
  std::map<std::pair<const char*, size_t>, size_t> by_bytes_;
};

}  // namespace raywright::gltf
