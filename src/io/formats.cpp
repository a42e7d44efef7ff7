#include "io/formats.h"

#include <array>

#include "io/gzip.h"
#include "io/part_choice.h"
#include "io/text.h"
#include "io/zip_archive.h"

namespace raywright {
namespace {

constexpr auto kFormats = std::to_array<ModelFormat>({{".stl", read_stl, 1, false},
                                                      {".obj", read_obj, 3, true},
                                                      {".ply", read_ply, 2, true},
                                                      {".3mf", read_3mf, 4, false},
                                                      {".gltf", read_gltf, 5, true},
                                                      {".glb", read_gltf, 5, true},
                                                      {".step", read_step, 3, true},
                                                      {".stp", read_step, 3, true},
                                                      {".stpz", read_step, 3, true},
                                                      {".pbrt", read_pbrt, 7, true, "WorldBegin"},
                                                      {".xml", read_mitsuba, 6, true, "<sensor"},
                                                      {".zip", read_zip, 0, true}});

/// By the marks that desktops know these files by. Binary STL has none, so it is what is left.
std::string_view guess_extension(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 512);
  if (start.starts_with(kZipSignature)) return ".zip";
  if (start.substr(0, 32).find("ISO-10303-21") != std::string::npos) return ".step";
  if (start.starts_with("glTF")) return ".glb";
  if (start.starts_with("ply\n") || start.starts_with("ply\r")) return ".ply";
  const bool is_text = start.find('\0') == std::string::npos;
  const bool is_obj = is_text && (start.starts_with('#') || start.find("mtllib ") != std::string::npos);
  return is_obj ? ".obj" : ".stl";
}

/// Names what a failed download or checkout leaves under a model's name.
void refuse_stand_ins(const ModelFile& file, const ModelFormat& format) {
  TextScanner text(file.bytes, file.name());
  const std::string_view first = text.next_word();
  if (first.empty() && file.bytes.find('\0') == std::string::npos) {
    throw Error(file.name(), "the file is empty");
  }
  if (first == "version" && text.word().starts_with("https://git-lfs")) {
    throw Error(file.name(), "this is a Git LFS pointer, not the model; `git lfs pull` fetches that");
  }
  const bool may_be_zip = format.read == read_3mf || format.read == read_zip;
  if ((file.bytes.starts_with(kZipSignature) && !may_be_zip) || file.bytes.starts_with(kGzipSignature)) {
    throw Error(file.name(), "this is a ZIP or gzip archive; unpack it, or give it its own extension");
  }
  for (const std::string_view tag : {"<!doctype", "<html", "<head", "<!--"}) {
    if (format.read == read_mitsuba && tag != "<html" &&
        find_ignoring_case(file.bytes, "<html") == std::string::npos)
      continue;
    if (equals_ignoring_case(first.substr(0, tag.size()), tag)) {
      throw Error(file.name(), "this is an HTML web page, not the model; download the raw file");
    }
  }
}

}  // namespace

std::span<const ModelFormat> model_formats() {
  return kFormats;
}

bool has_gzip_extension(const std::filesystem::path& path) {
  return equals_ignoring_case(path.extension().string(), ".gz");
}

std::filesystem::path without_extension(std::filesystem::path path) {
  if (has_gzip_extension(path)) path.replace_extension();
  return path.replace_extension();
}

const ModelFormat* format_with(std::string_view extension) {
  const auto* found = std::ranges::find_if(
      kFormats, [&](const ModelFormat& format) { return equals_ignoring_case(extension, format.extension); });
  return found != kFormats.end() ? found : nullptr;
}

const ModelFormat* format_named_by(const std::filesystem::path& path) {
  return format_with((has_gzip_extension(path) ? path.stem() : path).extension().string());
}

Scene read_model(ModelFile file) {
  const ModelFormat* named = format_named_by(file.path);
  // Some programs pack a .stpz file with gzip, and some with ZIP.
  const bool is_stpz = named == format_with(".stpz");
  if (is_stpz && file.bytes.starts_with(kZipSignature)) named = format_with(".zip");
  // A browser may unpack a download and leave its name.
  if (file.bytes.starts_with(kGzipSignature) &&
      (named == nullptr || is_stpz || has_gzip_extension(file.path))) {
    file.read_rest();
    file.packed_size = file.size_on_disk();
    file.bytes = unpack_gzip(file.bytes, file.unpacking_limit(), file.name());
  }
  const ModelFormat& format = named != nullptr ? *named : *format_with(guess_extension(file.bytes));
  return read_as(format, std::move(file));
}

Scene read_as(const ModelFormat& format, ModelFile file) {
  if (format.read != read_stl) file.read_rest();
  refuse_stand_ins(file, format);
  if (format.read == read_zip) return read_zip(std::move(file));
  const std::filesystem::path path = file.path;
  const LoadOptions options = file.options;
  Scene scene = choose_parts(format.read(std::move(file)), options, path.string());
  if (format.read != read_gltf) warn_of_gltf_options(path, options);
  return scene;
}

void warn_of_gltf_options(const std::filesystem::path& path, const LoadOptions& options) {
  const auto warn = [&](std::string_view option, std::string_view reason) {
    options.warn(path.string() + ": " + has_no_effect(option, reason));
  };
  if (options.camera) warn("--camera", "it chooses among the cameras of a glTF file");
  if (options.animation) warn("--animation", "it chooses among the animations of a glTF file");
  if (options.variant) warn("--variant", "it chooses among the material variants of a glTF file");
}

}  // namespace raywright
