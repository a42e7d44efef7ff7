#include "io/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/file.h"
#include "io/lua/scene_script.h"
#include "io/part_choice.h"
#include "io/readers.h"
#include "io/text.h"

namespace raywright {
namespace {

struct Format {
  std::string_view extension;
  Scene (*read)(ModelFile);
};

constexpr std::array kFormats{Format{".stl", read_stl},   Format{".obj", read_obj},
                              Format{".ply", read_ply},   Format{".3mf", read_3mf},
                              Format{".gltf", read_gltf}, Format{".glb", read_gltf}};

/// By the marks that desktops know these files by. Binary STL has none, so it is what is left.
std::string guess_extension(const std::filesystem::path& path) {
  std::error_code no_size;
  const size_t size = file_size(path, no_size);
  std::string start;
  read_file_part(path, 0, no_size ? 0 : std::min<size_t>(size, 512), start);
  if (start.starts_with("PK\3\4")) return ".3mf";
  if (start.starts_with("glTF")) return ".glb";
  if (start.starts_with("ply\n") || start.starts_with("ply\r")) return ".ply";
  const bool is_text = start.find('\0') == std::string::npos;
  const bool is_obj = is_text && (start.starts_with('#') || start.find("mtllib ") != std::string::npos);
  return is_obj ? ".obj" : ".stl";
}

const Format* format_with(std::string_view extension) {
  const auto* found = std::ranges::find_if(
      kFormats, [&](const Format& format) { return equals_ignoring_case(extension, format.extension); });
  return found != kFormats.end() ? found : nullptr;
}

const Format& format_of(const std::filesystem::path& path, const LoadOptions& options) {
  const std::string extension = path.extension().string();
  if (const Format* format = format_with(extension)) return *format;
  if (options.guesses_format) return *format_with(guess_extension(path));
  const std::string fault = extension.empty() ? "no extension" : "unknown extension " + quote(extension);
  throw Error(path.string(),
              fmt::format("{}; a model is one of .{}", fault, fmt::join(model_extensions(), ", .")));
}

ModelFile open_model(const std::filesystem::path& path, const Format& format, const LoadOptions& options) {
  std::error_code no_size;  // as of a pipe
  const size_t size = file_size(path, no_size);
  const bool in_pieces = format.read == read_stl && !no_size && size > ModelFile::kPieceSize;
  if (!in_pieces) return {path, read_file(path), options};
  ModelFile file{path, "", options, size - ModelFile::kPieceSize};
  read_file_part(path, 0, ModelFile::kPieceSize, file.bytes);
  return file;
}

/// Names what a failed download or checkout leaves under a model's name.
void refuse_stand_ins(const ModelFile& file, const Format& format) {
  TextScanner text(file.bytes, file.name());
  const std::string_view first = text.next_word();
  if (first.empty() && file.bytes.find('\0') == std::string::npos) {
    throw Error(file.name(), "the file is empty");
  }
  if (first == "version" && text.word().starts_with("https://git-lfs")) {
    throw Error(file.name(), "this is a Git LFS pointer, not the model; `git lfs pull` fetches that");
  }
  const bool may_be_zip = format.read == read_3mf;
  if ((file.bytes.starts_with("PK\3\4") && !may_be_zip) || file.bytes.starts_with("\x1F\x8B\x08")) {
    throw Error(file.name(), "this is a ZIP or gzip archive; unpack it, or give it its own extension");
  }
  for (const std::string_view tag : {"<!doctype", "<html", "<head", "<!--"}) {
    if (equals_ignoring_case(first.substr(0, tag.size()), tag)) {
      throw Error(file.name(), "this is an HTML web page, not the model; download the raw file");
    }
  }
}

}  // namespace

std::vector<std::string> model_extensions() {
  std::vector<std::string> extensions;
  extensions.reserve(kFormats.size());
  for (const Format& format : kFormats) extensions.emplace_back(format.extension.substr(1));
  return extensions;
}

bool is_lua_scene(const std::filesystem::path& path) {
  return equals_ignoring_case(path.extension().string(), ".lua");
}

bool may_name_files(const std::filesystem::path& path) {
  const Format* format = format_with(path.extension().string());
  return format == nullptr || (format->read != read_stl && format->read != read_3mf);
}

Scene load_model(const std::filesystem::path& path, const LoadOptions& options) {
  std::error_code unreadable;  // read_file gives the reason
  if (is_directory(path, unreadable)) throw Error(path.string(), "this is a folder, not a model file");
  const Format& format = format_of(path, options);
  ModelFile file = open_model(path, format, options);
  if (options.on_read) options.on_read(path);
  refuse_stand_ins(file, format);
  return choose_parts(format.read(std::move(file)), options, path.string());
}

std::vector<Scene> load_scenes(const std::filesystem::path& path, const LoadOptions& options) {
  const auto warn = [&](std::string_view option, std::string_view reason) {
    options.warn(path.string() + ": " + has_no_effect(option, reason));
  };
  const bool is_lua = is_lua_scene(path);
  if (is_lua && (options.plate || !options.objects.empty()))
    throw Error(path.string(), "--plate and --object choose parts of a model, and this is a Lua scene");
  LoadOptions for_script = options;
  for_script.camera = for_script.animation = std::nullopt;
  std::vector<Scene> scenes =
      is_lua ? run_scene_script(path, for_script) : std::vector{load_model(path, options)};
  if (is_lua || format_of(path, options).read != read_gltf) {
    if (options.camera) warn("--camera", "it chooses among the cameras of a glTF file");
    if (options.animation) warn("--animation", "it chooses among the animations of a glTF file");
  }
  if (options.dialect && !scenes.front().from_course)
    warn("--dialect", "it is for a scene that calls gr.render");
  return scenes;
}

}  // namespace raywright
