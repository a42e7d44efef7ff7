// A material as the kernel sees it.
#pragma once

#include <span>

#include "kernel/bvh/bvh.h"
#include "material/material.h"

namespace raywright {

/// What a material needs besides its BSDF, as bits. Most have none, and skip all such steps. A blend has
/// those of all its parts.
enum class MaterialTrait : uint32_t {
  kTextured = 1,      ///< it goes by (u, v)
  kFiltered = 2,      ///< it has an image, and no mask whose hidden colours filtering would bring in
  kNormalMapped = 4,  ///< a map bends its shading normal
  kMasked = 8,        ///< by its alpha
  kHasMedia = 16,
  kRefracting = 32,
  kClear = 64,  ///< some light may go straight through it
  kEmissive = 128,
  kShadowCatcher = 256,
  kBlend = 512,
  kMatte = 1024,
  kAnisotropic = 2048,
  kDispersive = 4096,
  kSrgbTint = 8192,
  kOneSided = 16384,
  kCameraOnly = 32768,
  kNamedMedia = 65536,
  kBlackBack = 131072,
  kTrustsNormals = 262144,
  kSubsurface = 524288,
  kLayered = 1048576,
};

struct WorldBlendPart {
  /// Into World::materials.
  uint32_t material;
  Input<float> weight;
  float side;
};

struct WorldMaterial : MaterialValues {
  uint32_t traits = 0;
  /// For each of its TextureSlots, the first of World::texture_steps.
  std::span<const uint32_t> programs{};
  std::span<const WorldBlendPart> parts{};
  std::span<const FacetTable> facet_tables{};
  /// Over which its bump map's slope in space is taken; 0 if that goes by (u, v) alone.
  float bump_step = 0;
  /// How many of its layers lie between the world's origin and the start of one.
  float first_layer = 0;
  /// About the luminance that it emits, for choosing among lights. It is 0 only if it emits none.
  float brightness = 0;
  /// Of a pigment, as it was named.
  Color nominal_color{};
  /// See Node::part_id. A material is compiled once for each.
  uint32_t part_id = 0;

  RW_KERNEL bool is(MaterialTrait trait) const { return (traits & static_cast<uint32_t>(trait)) != 0; }
  RW_KERNEL bool needs_uv_gradients() const {
    return is(MaterialTrait::kFiltered) || is(MaterialTrait::kNormalMapped) ||
           is(MaterialTrait::kAnisotropic);
  }

  /// kNone for a constant.
  template <typename T>
  RW_KERNEL uint32_t program_of(const Input<T>& input) const {
    return input.is_textured() ? programs[input.slot] : kNone;
  }

  /// A member of this, or of its kind of BSDF; or in turn a member of that.
  template <typename Owner, typename T, typename... More>
  RW_KERNEL const auto& member(T Owner::*first, More... more) const {
    if constexpr (std::is_base_of_v<Owner, WorldMaterial>) {
      return ((this->*first).*....*more);
    } else {
      return ((std::get_if<Owner>(&bsdf)->*first).*....*more);
    }
  }
};

}  // namespace raywright
