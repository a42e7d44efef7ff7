#include "io/interchange/importer.h"

#include <fmt/format.h>

#include "base/file.h"
#include "image/texture_file.h"
#include "io/gzip.h"
#include "io/text.h"

namespace raywright::interchange {
namespace {

ModelFile unpacked(ModelFile file) {
  if (file.bytes.starts_with(kGzipSignature))
    file.bytes = unpack_gzip(file.bytes, file.unpacking_limit(), file.name());
  return file;
}

}  // namespace

Importer::Importer(const ModelFile& file)
    : path_(file.path), options_(file.options), access_(file.path, file.options) {}

void Importer::read_first(std::string bytes, const TextReader& read) {
  convert_to_utf8(bytes, path_.string());
  distinct_bytes_ = bytes.size();
  std::error_code unnamed;
  open_files_.push_back(weakly_canonical(path_, unnamed));
  read(bytes, {&names_.emplace_back(path_.string())});
}

void Importer::include(std::string_view name, const TextReader& read) {
  constexpr size_t kSmallText = 1 << 20, kLeastCost = 1 << 10, kFreeRepeats = 32 << 20, kMostRepeats = 200;
  auto entry = included_.find(name);
  if (entry == included_.end()) {
    const std::filesystem::path path = find(name);
    entry = included_.emplace(name, Included{&names_.emplace_back(path.string()), canonical(path)}).first;
  }
  Included& file = entry->second;
  if (std::ranges::count(open_files_, file.real_path) > 0)
    throw Error(quote(name) + " includes itself, in a cycle");
  if (open_files_.size() > kMaxIncludeDepth)
    throw Error(fmt::format("includes nest deeper than the limit of {}", kMaxIncludeDepth));
  const Shared<std::string> text = file.text ? file.text : std::make_shared<std::string>(read_text(name));
  if (text->size() <= kSmallText) file.text = text;
  (files_seen_.insert(file.real_path).second ? distinct_bytes_ : repeated_bytes_) +=
      std::max(text->size(), kLeastCost);
  if (repeated_bytes_ > kFreeRepeats + kMostRepeats * distinct_bytes_)
    throw Error(
        fmt::format("includes repeat the scene's text more than the limit of {} times", kMostRepeats));
  open_files_.push_back(file.real_path);
  read(*text, {file.name});
  open_files_.pop_back();
}

std::filesystem::path Importer::find(std::string_view name) const {
  std::error_code absent;
  const auto holder = std::ranges::find_if(folders_, [&](const std::filesystem::path& folder) {
    return access_.permits(folder / name) && exists(folder / name, absent);
  });
  const std::filesystem::path folder = holder != folders_.end() ? *holder : path_.parent_path();
  std::filesystem::path path = access_.find(name, folder);
  if (!access_.permits(folder / name)) {
    options_.warn(
        fmt::format("{}: {} lies outside the folders that may be read, so {} stands in for it; --allow-read "
                    "FOLDER adds one",
                    path_.string(), quote(name), path.string()));
  }
  return path;
}

ModelFile Importer::open(const std::filesystem::path& path) const {
  return unpacked({path, access_.read(path), {}});
}

std::string Importer::read_text(std::string_view name) const {
  ModelFile file = open(find(name));
  convert_to_utf8(file.bytes, file.name());
  return std::move(file.bytes);
}

MipMapPtr Importer::image(const Parameter& name, bool is_srgb) {
  return name.place.naming([&] {
    const std::filesystem::path path = find(name.word());
    std::array<MipMapPtr, 2>& known = images_[canonical(path)];
    MipMapPtr& image = known[is_srgb ? 1 : 0];
    if (image) return image;
    std::string bytes = access_.read(path);
    if (std::optional<Image<Color>> deep = decode_deep_texture(bytes, path.string(), is_srgb))
      return image = std::make_shared<MipMap>(std::move(*deep));
    constexpr size_t kUsualCompression = 10;
    const size_t unpacked_size = kUsualCompression * bytes.size();
    known.fill(std::make_shared<MipMap>(
        [bytes = std::move(bytes), path] { return decode_texture(bytes, path.string()); }));
    start(name.place, unpacked_size, [image](const WarningSink&) { image->image(); });
    return image;
  });
}

Shared<Image<Color>> Importer::radiance_image(std::string_view name) const {
  return std::make_shared<Image<Color>>(read_radiance_image(find_to_read(name)));
}

std::filesystem::path Importer::find_to_read(std::string_view name) const {
  std::filesystem::path path = find(name);
  if (options_.on_read) options_.on_read(path);
  return path;
}

MeshPtr Importer::mesh(const Place& place, const std::string& key, const std::function<MeshJob()>& prepare) {
  MeshPtr& known = meshes_[key];
  if (known) return known;
  const auto mesh = std::make_shared<Mesh>();
  start(place, 0, [mesh, job = prepare()](const WarningSink& warn) { *mesh = job(warn); });
  return known = mesh;
}

void Importer::start(const Place& place, size_t bytes, std::function<void(const WarningSink&)> job) {
  tasks_.run(
      [&own = pending_.emplace_back(Pending{place}), job = std::move(job)] {
        try {
          job([&](const std::string& message) { own.warnings.push_back(message); });
        } catch (const Error& error) {
          own.error = error.what();
        }
      },
      bytes);
}

MeshPtr Importer::mesh_in(const Parameter& name, Mesh (*read)(ModelFile), const std::string& variant,
                          const std::function<void(Mesh&)>& finish) {
  return name.place.naming([&] {
    MeshPtr& known = meshes_[variant + ' ' + name.word()];
    if (known) return known;
    const std::filesystem::path path = find_to_read(name.word());
    const auto mesh = std::make_shared<Mesh>();
    std::error_code no_size;
    start(name.place, file_size(path, no_size), [mesh, path, read, finish](const WarningSink& warn) {
      *mesh = read(unpacked({path, read_file(path), {.warn = warn}}));
      finish(*mesh);
    });
    return known = mesh;
  });
}

void Importer::finish_files() {
  tasks_.wait();
  for (const Pending& own : pending_) {
    if (own.error) own.place.fail(*own.error);
    for (const std::string& message : own.warnings) options_.warn(message);
  }
  pending_.clear();
}

void Importer::warn(const Place& place, const std::string& cause) {
  if (told_.insert(cause).second) options_.warn(place.text() + ": " + cause);
}

void Importer::approximate(const Place& place, const std::string& what, std::string_view how) {
  warn(place, fmt::format("{} is approximated {}", what, how));
}

void Importer::approximate(const Parameters& thing, std::string_view how) {
  approximate(thing.place, thing.title(), how);
  thing.ignore_all();
}

void Importer::leave_out(const Parameters& thing) {
  warn(thing.place, thing.title() + " is left out");
  thing.ignore_all();
}

void Importer::report_unread(const Parameters& thing) {
  for (const Parameter& parameter : thing.all()) {
    if (parameter.is_read) continue;
    const std::string name =
        parameter.name.empty() ? "<" + printable(parameter.type) + ">" : quote(parameter.name);
    const bool is_repeated = std::ranges::any_of(
        thing.all().first(std::min(thing.all().size(), kMaxNesting)), [&](const Parameter& other) {
          return other.is_read && !other.name.empty() && other.name == parameter.name;
        });
    warn(parameter.place, has_no_effect(name, is_repeated ? "it is given twice"
                                                          : thing.title() + " does not read it" +
                                                                thing.suggestion_for(parameter.name)));
  }
}

}  // namespace raywright::interchange
