// MTL, the materials of an OBJ file.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "io/mtl_material.h"
#include "io/readers.h"

namespace raywright {

/// The materials of all the libraries that one model names. Whatever is wrong with them is a warning.
class MaterialLibrary {
 public:
  explicit MaterialLibrary(const ModelFile& model);

  /// Reads the files of an `mtllib` statement that stands at `place`.
  void read(std::string_view names, const std::string& place);

  /// Null if no library defines the name.
  const MtlDefinition* find(const std::string& name) const;

  /// Null unless the libraries define just one.
  const MtlDefinition* only_material() const {
    return definitions_.size() == 1 ? &definitions_.begin()->second : nullptr;
  }

  /// Its textures are read now, so that those of unused materials never are.
  MaterialPtr make_material(const MtlDefinition& definition, bool with_textures);

  /// Whether libraries were named and all were read, so that a name that they lack is news.
  bool is_complete() const { return !names_read_.empty() && !has_failed_; }

 private:
  void read_library(std::string_view name, const std::string& place);
  std::optional<Error> try_to_read(std::string_view name);
  void parse(const std::filesystem::path& path);

  std::filesystem::path model_path_;
  WarningSink warn_;
  FileAccess access_;
  MtlTextures textures_;
  std::set<std::string> names_read_;
  std::map<std::string, MtlDefinition> definitions_;
  std::optional<bool> inverts_dissolve_;
  bool has_failed_ = false;
};

}  // namespace raywright
