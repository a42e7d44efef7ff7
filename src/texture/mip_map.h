// An image, and copies of it at half the size, a quarter and so on (Williams 1983, "Pyramidal parametrics").
#pragma once

#include <array>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <span>

#include "image/image_file.h"

namespace raywright {

/// It has pixels of one of the two kinds.
struct MipLevel {
  Size size{};
  std::span<const Rgba8> bytes{};
  std::span<const Color> floats{};
};

class MipMap {
 public:
  explicit MipMap(AnyImage image) : image_(std::move(image)) {}
  /// The first thread that wants the image decodes it.
  explicit MipMap(std::function<AnyImage()> decode) : decode_(std::move(decode)) {}

  /// Throws what decoding threw.
  const AnyImage& image() const;

  /// The image first, and down to one pixel. They are made on first use, by any thread. `is_srgb` says how
  /// 8-bit colours are to be averaged.
  std::span<const MipLevel> levels(bool is_srgb) const;
  /// The image alone.
  std::span<const MipLevel> first_level() const;

  bool operator==(const MipMap& other) const { return image() == other.image(); }

 private:
  struct Pyramid {
    std::once_flag made;
    std::deque<AnyImage> smaller;
    std::vector<MipLevel> levels;
  };

  mutable std::once_flag decoded_;
  mutable std::function<AnyImage()> decode_;
  mutable std::exception_ptr fault_;
  mutable AnyImage image_;
  mutable MipLevel first_level_;
  mutable std::array<Pyramid, 2> pyramids_;
};
using MipMapPtr = std::shared_ptr<const MipMap>;

}  // namespace raywright
