#include "io/load.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/words.h"
#include "io/formats.h"
#include "io/lua/scene_script.h"
#include "io/part_choice.h"

namespace raywright {
namespace {

[[noreturn]] void refuse_extension(const std::filesystem::path& path) {
  const std::string extension = path.string().substr(without_extension(path).string().size());
  const std::string fault = extension.empty() ? "no extension" : "unknown extension " + quote(extension);
  std::string known;
  for (const ModelFormat& format : model_formats()) known += fmt::format("{}, ", format.extension);
  throw Error(path.string(),
              fmt::format("{}; a model is one of {}with or without .gz after it", fault, known));
}

/// Of what may be a large STL, only the first piece.
ModelFile open_model(const std::filesystem::path& path, const ModelFormat* format,
                     const LoadOptions& options) {
  std::error_code no_size;  // as of a pipe
  const size_t size = file_size(path, no_size);
  const bool may_be_stl = format == nullptr || format->read == read_stl;
  if (!may_be_stl || no_size || size <= ModelFile::kPieceSize) return {path, read_file(path), options};
  ModelFile file{path, "", options, size - ModelFile::kPieceSize};
  read_file_part(path, 0, ModelFile::kPieceSize, file.bytes);
  return file;
}

}  // namespace

std::vector<std::string> model_extensions() {
  std::vector<std::string> extensions;
  for (const ModelFormat& format : model_formats()) {
    const std::string plain = extensions.emplace_back(format.extension.substr(1));
    extensions.push_back(plain + ".gz");
  }
  return extensions;
}

bool is_lua_scene(const std::filesystem::path& path) {
  return equals_ignoring_case(path.extension().string(), ".lua");
}

bool may_name_files(const std::filesystem::path& path) {
  const ModelFormat* format = format_named_by(path);
  return format == nullptr || format->names_files;
}

Scene load_model(const std::filesystem::path& path, const LoadOptions& options) {
  std::error_code unreadable;  // read_file gives the reason
  if (is_directory(path, unreadable)) throw Error(path.string(), "this is a folder, not a model file");
  const ModelFormat* format = format_named_by(path);
  if (format == nullptr && !options.guesses_format) refuse_extension(path);
  ModelFile file = open_model(path, format, options);
  if (options.on_read) options.on_read(path);
  return read_model(std::move(file));
}

std::vector<Scene> load_scenes(const std::filesystem::path& path, const LoadOptions& options) {
  std::vector<Scene> scenes;
  if (is_lua_scene(path)) {
    if (options.plate) throw Error(path.string(), "--plate is for a slicer project, and this is a Lua scene");
    LoadOptions for_script = options;
    for_script.camera = for_script.animation = for_script.variant = std::nullopt;
    for_script.objects = for_script.hidden = {};
    for (Scene& scene : run_scene_script(path, for_script))
      scenes.push_back(choose_parts(std::move(scene), options, path.string()));
    warn_of_gltf_options(path, options);
  } else {
    scenes.push_back(load_model(path, options));
    if (!options.parameters.empty())
      options.warn(path.string() + ": " + has_no_effect("--set", "it is for a Lua scene"));
  }
  if (options.dialect && !scenes.front().from_course)
    options.warn(path.string() + ": " + has_no_effect("--dialect", "it is for a scene that calls gr.render"));
  return scenes;
}

}  // namespace raywright
