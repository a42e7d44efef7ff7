// What an MTL file's statements mean, as its various writers use them.
#pragma once

#include <optional>
#include <string>

#include "io/texture_cache.h"

namespace raywright {

struct MtlMap {
  /// Empty if there is no such map.
  std::string name{};
  std::filesystem::path folder{};
  std::string place{};
  TextureLayout layout{};
  ImageTexture::Channel channel = ImageTexture::Channel::kAll;
  /// Of a bump or normal map.
  float strength = 1;
};

struct MtlDefinition {
  std::string name{};
  /// Blender gives some statements meanings of its own.
  bool is_from_blender = false;
  std::optional<Color> ambient{}, diffuse{}, specular{}, filter{}, sheen{};
  Color emission{};
  std::optional<float> shininess{}, roughness{}, metallic{}, ior{}, dissolve{}, transparency{};
  std::optional<float> clear_coat{}, clear_coat_roughness{}, anisotropy{}, anisotropy_turns{};
  int illumination_model = 2;
  MtlMap diffuse_map{}, alpha_map{}, emission_map{}, roughness_map{}, metallic_map{}, normal_map{},
      bump_map{};
};

/// Looks at each image once. All give null for a map that is not there or cannot be read.
class MtlTextures {
 public:
  explicit MtlTextures(TextureCache files) : files_(std::move(files)) {}

  TexturePtr of(const MtlMap& map);
  /// Null too if it has no alpha that could mean holes.
  TexturePtr alpha_of(const MtlMap& map);
  /// The image itself, unless it is one of heights.
  TexturePtr normals_of(const MtlMap& map);

 private:
  MipMapPtr image_of(const MtlMap& map);

  TextureCache files_;
  std::map<MipMapPtr, bool> has_alpha_;
  std::map<MipMapPtr, MipMapPtr> normals_;
};

/// Without `textures`, its maps are left out.
Material material_from(const MtlDefinition& definition, MtlTextures* textures);

}  // namespace raywright
