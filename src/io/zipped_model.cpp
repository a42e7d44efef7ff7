// Choosing one of the models in a ZIP archive, and reading it.
#include <fmt/format.h>

#include <array>

#include "base/words.h"
#include "io/formats.h"
#include "io/zip_folder.h"

namespace raywright {
namespace {

using ZippedNames = std::vector<std::filesystem::path>;

bool is_3mf_package(const ZippedFiles& files) {
  return std::ranges::any_of(files, [](const auto& file) {
    const std::string name = lower_case(file.first.native());
    return name == "_rels/.rels" || (name.starts_with("3d/") && name.ends_with(".model"));
  });
}

/// The one to show comes first: of the richest format, the largest.
ZippedNames models_among(const ZipArchive& archive, const ZippedFiles& files, bool takes_archives) {
  ZippedNames models;
  for (const auto& [name, entry] : files) {
    const ModelFormat* format = format_named_by(name);
    if (format == nullptr || (!takes_archives && format->read == read_zip)) continue;
    if (format->mark.empty() || archive.read(*entry).find(format->mark) != std::string::npos)
      models.push_back(name);
  }
  std::ranges::stable_sort(models, std::greater(), [&](const std::filesystem::path& name) {
    return std::pair(format_named_by(name)->richness, files.at(name)->size);
  });
  // The meshes beside a scene are its parts.
  if (!models.empty() && !format_named_by(models.front())->mark.empty())
    std::erase_if(models,
                  [](const std::filesystem::path& name) { return format_named_by(name)->mark.empty(); });
  return models;
}

std::string listing_of(std::span<const std::filesystem::path> names) {
  constexpr size_t kMostListed = 12;
  std::string text;
  for (const std::filesystem::path& name : names.first(std::min(names.size(), kMostListed)))
    text += fmt::format("{}'{}'", text.empty() ? "" : ", ", printable(name.native().substr(0, 200)));
  return names.size() > kMostListed ? fmt::format("{} and {} more", text, names.size() - kMostListed) : text;
}

[[noreturn]] void refuse_for_want_of_a_model(const ModelFile& file, const ZippedFiles& files) {
  ZippedNames names;
  for (const auto& [name, entry] : files) names.push_back(name);
  throw Error(file.name(),
              names.empty()
                  ? "the archive is empty"
                  : "the archive has no STL, OBJ, PLY, 3MF, glTF or STEP model, only " + listing_of(names));
}

/// An `--object` that names a model is taken from the options. Any other names a part of it.
std::filesystem::path choose_model(const ZippedNames& models, ModelFile& file) {
  std::optional<std::filesystem::path> chosen;
  std::erase_if(file.options.objects, [&](const std::string& wanted) {
    auto model = std::ranges::find(models, std::filesystem::path(wanted));
    if (model == models.end()) {
      model = std::ranges::find_if(models, [&](const std::filesystem::path& name) {
        // A lone model's stem is more likely meant for its part of that name.
        const std::filesystem::path stem = models.size() > 1 ? without_extension(name.filename()) : name;
        return std::ranges::any_of(
            std::array{name, name.filename(), stem},
            [&](const std::filesystem::path& own) { return equals_ignoring_case(wanted, own.native()); });
      });
    }
    if (model == models.end()) return false;
    if (chosen && *chosen != *model)
      throw Error(file.name(), "--object may name only one of an archive's models");
    chosen = *model;
    return true;
  });
  if (!chosen && models.size() > 1) {
    file.warn(fmt::format("of its {} models, {} is shown; --object NAME shows another: {}", models.size(),
                          listing_of(std::span(models).first(1)), listing_of(std::span(models).subspan(1))));
  }
  return chosen.value_or(models.front());
}

}  // namespace

Scene read_zip(ModelFile file) {
  const ZipArchive archive(file.bytes, file.unpacking_limit(), file.name(), "a ZIP archive");
  const ZippedFiles files = files_in(archive);
  if (is_3mf_package(files)) return read_as(*format_with(".3mf"), file);
  // Some sites pack the author's own archive in another. One inside that is not opened.
  const ZippedNames models = models_among(archive, files, file.packed_size == 0);
  if (models.empty()) refuse_for_want_of_a_model(file, files);
  const std::filesystem::path name = choose_model(models, file);

  ZipFolder folder = naming_file(file.name(), [&] { return ZipFolder(archive, files); });
  try {
    return read_model({.path = folder.path() / name,
                       .bytes = archive.read(*files.at(name)),
                       .options = folder.adapted(file.options),
                       .packed_size = file.size_on_disk()});
  } catch (const Error& error) {
    throw Error(folder.reworded(error.what()));
  }
}

}  // namespace raywright
