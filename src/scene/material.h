// What a surface is made of.
#pragma once

#include <memory>
#include <string>

#include "image/image.h"

namespace raywright {

/// An image laid on a surface. It repeats; (0, 0) is its bottom left corner.
struct Texture {
  Image<Rgba8> image;
};

using TexturePtr = std::shared_ptr<const Texture>;

struct Material {
  enum class Kind : uint8_t {
    kDiffuse,  ///< Lambertian, on both sides
    kPbr,      ///< glTF's model: a diffuse base under a glossy coat, blended with a metal
    kGlass,    ///< the boundary of a clear solid
  };

  Kind kind = Kind::kDiffuse;
  std::string name{};
  /// Multiplied by the texture and by a mesh's own colours.
  Color color = Color::all(0.8F);
  TexturePtr color_texture{};
  /// From 0, a mirror finish, to 1. Its square is GGX's alpha.
  float roughness = 0.5F;
  float metallic = 0;
  float ior = 1.5F;
  /// Of the light inside glass, for each unit of length.
  Color absorption{};
  /// Radiance leaving the front.
  Color emission{};
  bool two_sided_emission = false;
  /// The camera sees only the shadows that fall on such a surface, laid over the background.
  bool catches_shadows = false;
};

using MaterialPtr = std::shared_ptr<const Material>;

}  // namespace raywright
