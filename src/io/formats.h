// Telling a model's format, and handing it to that reader.
#pragma once

#include <span>

#include "io/readers.h"

namespace raywright {

struct ModelFormat {
  std::string_view extension;
  Scene (*read)(ModelFile);
  /// Of one model in several formats, the highest shows the most.
  int richness;
  bool names_files;
  /// Of the files with this extension, only one that holds this text is a whole scene.
  std::string_view mark{};
};

std::span<const ModelFormat> model_formats();

bool has_gzip_extension(const std::filesystem::path& path);

/// Null if it is unknown.
const ModelFormat* format_with(std::string_view extension);
/// By the extension, or by the one before ".gz".
const ModelFormat* format_named_by(const std::filesystem::path& path);

/// Unpacks the file, reads it and chooses its parts. If its name tells no format, its first bytes do.
Scene read_model(ModelFile file);

/// The same, for a file that is unpacked and whose format is known.
Scene read_as(const ModelFormat& format, ModelFile file);

/// For a file that is not glTF.
void warn_of_gltf_options(const std::filesystem::path& path, const LoadOptions& options);

}  // namespace raywright
