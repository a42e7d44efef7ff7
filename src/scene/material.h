// What a surface is made of.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "image/image.h"

namespace raywright {

/// The numbers of a material, which the kernel uses as they are. A kind ignores those that are not its own.
struct MaterialValues {
  enum class Kind : uint8_t {
    kDiffuse,      ///< Lambertian, on both sides
    kPbr,          ///< glTF's model: a diffuse or clear base under gloss, blended with a metal
    kGlass,        ///< the boundary of a clear or cloudy solid
    kMirror,       ///< reflects `color` at every angle
    kTranslucent,  ///< a thin sheet that scatters `color` back and `transmit` onwards
    kPhong,        ///< the classic model, with `color` as its diffuse term
    kUnlit,        ///< reflects nothing and is no emitter, but shows its emission times a mesh's own colours
  };

  Kind kind = Kind::kDiffuse;
  /// Multiplied by its map and by a mesh's own colours.
  Color color = Color::all(0.8F);
  /// From 0, a mirror finish, to 1. Its square is GGX's alpha.
  float roughness = 0.5F;
  float metallic = 0;
  float ior = 1.5F;

  /// How much of a kPbr base is clear. The surface is a thin wall, unless it is `solid`, and refracts like
  /// glass.
  float transmission = 0;
  bool solid = false;
  /// Scale the gloss of what is not metal: at every angle, and head-on.
  float specular = 1;
  Color specular_color = Color::all(1);
  Color sheen{};
  float sheen_roughness = 0;
  float clear_coat = 0;
  float clear_coat_roughness = 0;

  /// Inside a solid, for each unit of length.
  Color absorption{};
  Color scattering{};
  /// Where solids overlap, the space belongs to the one with the higher priority.
  int priority = 0;

  /// Phong's terms. `transmit` is also a translucent sheet's.
  Color highlight{};
  float shininess = 25;
  Color mirror{};
  Color transmit{};

  /// The share of rays that meet the surface at all, times the alpha of the colour's map. With a cutoff, that
  /// is rounded to none or all. Without `uses_alpha`, all do.
  bool uses_alpha = false;
  float alpha = 1;
  float alpha_cutoff = 0;
  /// Of the slopes in the normal map.
  float normal_scale = 1;

  /// Radiance leaving the front.
  Color emission{};
  bool two_sided_emission = false;
  /// The camera sees only the shadows that fall on such a surface, laid over the background.
  bool catches_shadows = false;
  /// Rays from the camera pass through the back of a sheet (see ShadingMesh) that is made of it.
  bool one_sided = false;

  /// Whether it is the surface of a solid that light can enter.
  RW_KERNEL bool refracts() const {
    return kind == Kind::kGlass || (kind == Kind::kPbr && solid && transmission > 0) ||
           (kind == Kind::kPhong && transmit != Color{});
  }

  bool operator==(const MaterialValues&) const = default;
};

/// (0, 0) is an image's bottom left corner.
struct Texture {
  Image<Rgba8> image;
  /// In place of the image: two by two squares, with the first colour at (0, 0).
  std::optional<std::array<Color, 2>> checker{};

  bool operator==(const Texture&) const = default;
};

using TexturePtr = std::shared_ptr<const Texture>;

/// How a texture lies on a surface.
struct TextureLayout {
  enum class Wrap : uint8_t { kRepeat, kClamp, kMirror };

  /// Where the surface's (1, 0), (0, 1) and (0, 0) fall in the texture.
  Vec2f u{1, 0}, v{0, 1}, origin{};
  Wrap wrap_u = Wrap::kRepeat, wrap_v = Wrap::kRepeat;
  /// Whether pixels are squares and not blended.
  bool nearest = false;
  /// Whether it goes by a mesh's second coordinates.
  bool second_uvs = false;

  bool operator==(const TextureLayout&) const = default;
};

struct TextureMap {
  TexturePtr texture{};
  TextureLayout layout{};
};

/// Each multiplies the value of its name. Colours are sRGB; numbers are linear, and in the channel that glTF
/// keeps them in.
enum MapSlot : uint8_t {
  kColorMap,
  kEmissionMap,
  kSpecularColorMap,
  kSheenMap,
  kRoughnessMap,           ///< green
  kMetallicMap,            ///< blue
  kTransmissionMap,        ///< red
  kSpecularMap,            ///< alpha
  kSheenRoughnessMap,      ///< alpha
  kClearCoatMap,           ///< red
  kClearCoatRoughnessMap,  ///< green
  kNormalMap,              ///< red along u, green along v, blue outwards
  kClearCoatNormalMap,
  kMapSlots,
};

struct Material : MaterialValues {
  std::string name{};
  std::array<TextureMap, kMapSlots> maps{};
};

using MaterialPtr = std::shared_ptr<const Material>;

}  // namespace raywright
