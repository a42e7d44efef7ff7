// A texture is a graph: a node of one kind, whose inputs may be other textures. node.h says what a kind has.
#pragma once

#include <memory>
#include <variant>
#include <vector>

#include "texture/checker.h"
#include "texture/grey.h"
#include "texture/grid.h"
#include "texture/image_texture.h"
#include "texture/mix.h"
#include "texture/noise.h"
#include "texture/power.h"
#include "texture/scale.h"

namespace raywright {

/// The one list of them.
using AnyTexture = std::variant<ImageTexture, CheckerTexture, GridTexture, NoiseTexture, ScaleTexture,
                                MixTexture, PowerTexture, GreyTexture>;

/// Limits on one graph: its nodes, counting each path to one, and the values that wait while it is evaluated.
inline constexpr size_t kMaxTextureNodes = 1024;
inline constexpr size_t kMaxTextureStack = 32;

struct Texture;
using TexturePtr = std::shared_ptr<const Texture>;

/// An Input apart from any owner.
template <typename T>
struct Textured {
  T value;
  TexturePtr texture{};
};

/// The textures of one material's or texture's inputs.
class TextureSlots {
 public:
  struct Slot {
    TexturePtr texture;
    /// If not, its images are read as linear.
    bool is_color;
  };

  /// Has the texture multiply the input's value. Null changes nothing.
  template <typename T>
  void attach(Input<T>& input, TexturePtr texture) {
    if (!texture) return;
    if (!input.is_textured()) {
      input.slot = static_cast<int>(slots_.size());
      slots_.emplace_back();
    }
    slots_[input.slot] = {std::move(texture), std::is_same_v<T, Color>};
  }

  template <typename T>
  Input<T> add(Textured<T> source) {
    Input<T> input = source.value;
    attach(input, std::move(source.texture));
    return input;
  }

  template <typename T>
  Textured<T> operator[](const Input<T>& input) const {
    return {input.value, input.is_textured() ? slots_[input.slot].texture : nullptr};
  }

  const std::vector<Slot>& all() const { return slots_; }

 private:
  std::vector<Slot> slots_;
};

struct Texture {
  /// Throws past the limits.
  explicit Texture(const AnyTexture& node, TextureSlots inputs = {}, MipMapPtr image = {});

  AnyTexture node;
  TextureSlots inputs;
  /// Only for an ImageTexture.
  MipMapPtr image;
  /// What the limits count.
  size_t nodes = 1, stack = 1;
};

/// Null for a null image.
TexturePtr image_texture(MipMapPtr image, const TextureLayout& layout = {},
                         ImageTexture::Channel channel = ImageTexture::Channel::kAll);

inline Textured<Color> as_grey(const Textured<float>& number) {
  return {Color::all(number.value), number.texture};
}
inline Textured<float> green_of(const Textured<Color>& color) {
  return {color.value.y, color.texture};
}

/// Each is a constant if all that goes into it is.
Textured<float> product(const Textured<float>& one, const Textured<float>& other);
Textured<float> power(const Textured<float>& base, float exponent);
Textured<Color> tinted(const Textured<Color>& one, const Textured<Color>& other);
Textured<Color> color_mixture(const Textured<Color>& first, const Textured<Color>& second,
                              const Textured<float>& share, bool extrapolates = false);
Textured<float> mixture(const Textured<float>& first, const Textured<float>& second,
                        const Textured<float>& share);

}  // namespace raywright
