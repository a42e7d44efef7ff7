// MTL, the materials of an OBJ file.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "io/readers.h"
#include "io/texture_cache.h"

namespace raywright {

/// Where a texture lies: a face's coordinates are scaled and then moved.
struct UvTransform {
  Vec2f scale{1, 1};
  Vec2f offset{};

  bool operator==(const UvTransform&) const = default;
  Vec2f operator()(Vec2f uv) const { return Vec2f{uv.x * scale.x, uv.y * scale.y} + offset; }
};

/// A material's statements, under the format's meanings.
struct MtlDefinition {
  std::optional<Color> diffuse, specular;
  Color emission{};
  bool has_emission_map = false;
  std::optional<float> shininess, roughness, metallic, ior;
  int illumination_model = 2;

  std::string texture_name;
  std::filesystem::path texture_folder;
  std::string texture_place;
  UvTransform uv_transform;
};

/// The materials of all the libraries that one model names. Whatever is wrong with them is a warning.
class MaterialLibrary {
 public:
  explicit MaterialLibrary(const ModelFile& model);

  /// Reads the files of an `mtllib` statement that stands at `place`.
  void read(std::string_view names, const std::string& place);

  /// Null if no library defines the name.
  const MtlDefinition* find(const std::string& name) const;

  /// Its texture is read now, so that those of unused materials never are.
  MaterialPtr make_material(const std::string& name, const MtlDefinition& definition, bool with_texture);

  /// Whether libraries were named and all were read, so that a name that they lack is news.
  bool is_complete() const { return !names_read_.empty() && !has_failed_; }

 private:
  void read_library(std::string_view name, const std::string& place);
  std::optional<Error> try_to_read(std::string_view name);
  void parse(const std::filesystem::path& path);

  std::filesystem::path model_path_;
  WarningSink warn_;
  FileAccess access_;
  TextureCache textures_;
  std::set<std::string> names_read_;
  std::map<std::string, MtlDefinition> definitions_;
  bool has_failed_ = false;
};

}  // namespace raywright
