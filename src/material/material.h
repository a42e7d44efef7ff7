// What a surface is made of: a BSDF, what any BSDF may have over it, and the media on its two sides.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "material/bsdf/conductor.h"
#include "material/bsdf/diffuse.h"
#include "material/bsdf/diffuse_transmission.h"
#include "material/bsdf/glass.h"
#include "material/bsdf/hair.h"
#include "material/bsdf/mirror.h"
#include "material/bsdf/pbr.h"
#include "material/bsdf/phong.h"
#include "material/bsdf/plastic.h"
#include "material/bsdf/principled.h"
#include "material/bsdf/thin_glass.h"
#include "material/bsdf/translucent.h"
#include "material/medium.h"
#include "texture/texture.h"

namespace raywright {

/// The one list of them. bsdf/lobe.h says what each has.
using AnyBsdf = std::variant<Diffuse, Mirror, PbrBase, Pbr, Glass, Translucent, DiffuseTransmission, Phong,
                             Conductor, Plastic, ThinGlass, Principled, Hair>;

/// The ridges of a 3D print, which bend the shading normal.
struct PrintLayers {
  /// Across them, and as long as there are layers in one unit. Zero for none.
  Vec3f frequency{};
  /// A point of the scene at which one starts.
  Vec3d origin{};

  bool operator==(const PrintLayers&) const = default;
};

/// All of a material that the kernel uses as it is.
struct MaterialValues {
  AnyBsdf bsdf{};
  /// Every BSDF has one. A mesh's own colours multiply it.
  Input<Color> color = Color::all(0.8F);
  /// That is only the name of a plastic's colour. See Material::real_color.
  bool is_pigment = false;
  /// Of what lies under the surface, for a BSDF that has gloss or refracts.
  float ior = 1.5F;
  /// 20 over the Abbe number.
  float dispersion = 0;
  /// The mesh's colours are sRGB levels, which are decoded once they are interpolated.
  bool has_srgb_tint = false;

  /// Only if the BSDF refracts, or with `holds_medium`. In the first case `ior` replaces its index.
  Medium interior{};
  bool holds_medium = false;
  /// What rays come out into. Without one, that is the solid around this one, or air.
  std::optional<Medium> exterior{};
  /// As in pbrt and Mitsuba, the solids around it do not matter. `ior` is relative, and a ray stays in its
  /// medium unless the material has an interior or an exterior.
  bool names_its_media = false;

  /// The share of rays that meet the surface at all. With a cutoff, that is rounded to none or all. Without
  /// `uses_alpha`, all do.
  bool uses_alpha = false;
  Input<float> alpha = 1;
  float alpha_cutoff = 0;

  /// Each counts only with a texture. That of the first has red along u, green along v and blue outwards, and
  /// the constant scales its slopes. The second is a height.
  Input<float> normal_map = 1, bump = 1;
  /// For an anisotropic BSDF: its direction is u, or that which the map's red and green give, turned by so
  /// many degrees.
  Input<float> anisotropy_map = 1;
  float anisotropy_rotation = 0;
  PrintLayers layers{};

  /// Radiance leaving the front.
  Input<Color> emission{};
  bool two_sided_emission = false;
  /// It reflects nothing and is no emitter, but shows its emission times a mesh's own colours.
  bool is_unlit = false;
  /// Its alpha is 0, yet it lights the scene, as a light of no size does.
  bool shines_unseen = false;

  /// The camera sees only the shadows that fall on such a surface, laid over the background.
  bool catches_shadows = false;
  /// It is the studio's, and no part of the subject.
  bool is_ground = false;
  /// Rays from the camera pass through its back, so the winding of its faces is never mended.
  bool one_sided = false;
  /// All other rays pass through it.
  bool camera_only = false;
  /// With `trusts_normals`: its back reflects nothing.
  bool has_black_back = false;
  /// As in pbrt and Mitsuba, its shading normal is never turned to the viewer, and says which side the BSDF
  /// is met on. A ray that it sends into the surface goes through.
  bool trusts_normals = false;
  /// Its normal map's green lies to the left of red even where (u, v) are mirrored, and a triangle that has
  /// no (u, v) has (1, 1) at its third corner.
  bool has_pbrt_uvs = false;
  /// A path's whole visit to its inside counts as one bounce.
  bool is_subsurface = false;

  void declare_dispersion(auto& schema) {
    schema.number({"dispersion", "Splits light into colours: 20 over the Abbe number. Glass has about 0.3"},
                  dispersion, kZeroOrMore);
  }

  BsdfTraits bsdf_traits() const {
    return std::visit([](const auto& kind) { return kind.traits(); }, bsdf);
  }
  bool refracts() const { return bsdf_traits().refracts; }
  bool has_interior() const { return holds_medium || (refracts() && !names_its_media); }
  Medium medium_inside() const {
    Medium inside = interior;
    if (refracts() && !names_its_media) inside.ior = ior;
    return inside;
  }
  /// Whether it only bounds a medium, and is not seen itself.
  bool is_boundary() const { return (holds_medium || exterior) && uses_alpha && alpha.value == 0; }
  bool emits() const { return emission.value != Color{}; }

  bool operator==(const MaterialValues&) const = default;
};

struct Material;
using MaterialPtr = std::shared_ptr<const Material>;

/// It is no blend itself.
struct BlendPart {
  MaterialPtr material;
  Input<float> weight;
  /// 1 if only rays from the front meet it, and -1 if only those from behind.
  float side = 0;
};

struct Material : MaterialValues {
  std::string name{};
  TextureSlots textures{};
  /// If there are any, it is a blend: each ray meets one of these, chosen by weights that add up to 1 on each
  /// side. Its own values then say only what it holds, whether it emits, and whether it has a mask.
  std::vector<BlendPart> parts{};
  /// What its media were copied from, which keeps their grids alive.
  MediumPtr interior_source{}, exterior_source{};

  bool has_matte_lobe() const;
  /// For a pigment, as much of its colour as plastic can have. With more, its hollows would glow and its
  /// shading be flat; and with less, it would have no form.
  Color real_color() const;
};

inline constexpr size_t kMaxBlendParts = 32;

/// `share` is the second's. Throws past the limit, or if the two hold different media.
Material blend(const MaterialPtr& first, const MaterialPtr& second, const Textured<float>& share);

/// With one material on each side.
Material two_faced(const MaterialPtr& front, const MaterialPtr& back);

/// With a change made to it and, if it is a blend, to all its parts.
Material changed(Material material, const std::function<void(Material&)>& change);

/// With these in place of its own, where they are given. A null material stands for a boundary that does
/// nothing to light.
Material with_media(const Material* material, const MediumPtr& interior, const MediumPtr& exterior);

/// It shows a shape's own colours as they are.
Material unlit_material();

/// Plastic, for what has a colour or a texture and no more is known of.
MaterialPtr painted_material(Color color = Color::all(1), TexturePtr texture = {});

}  // namespace raywright
