#include "job/input.h"

#include "base/digest.h"
#include "image/image_file.h"
#include "job/survey.h"

namespace raywright {

void pack_digests(const FileDigests& digests, Packer& packer) {
  packer.put(uint64_t{digests.size()});
  for (const auto& [path, digest] : digests) packer.put_list(path).put(digest);
}

FileDigests unpack_digests(Unpacker& unpacker) {
  FileDigests digests;
  for (auto count = unpacker.get<uint64_t>(); count > 0; --count) {
    const std::string path(unpacker.get_text());
    digests[path] = unpacker.get<uint64_t>();
  }
  return digests;
}

void FilesRead::add(const std::filesystem::path& path) {
  std::error_code absent;
  const std::lock_guard lock(mutex_);
  readings_.try_emplace(absolute(path), Reading{last_write_time(path, absent)});
}

void FilesRead::add(const FileDigests& digests) {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, digest] : digests) readings_.try_emplace(path, Reading{.digest = digest});
}

std::vector<std::filesystem::path> FilesRead::paths() const {
  std::vector<std::filesystem::path> all;
  const std::lock_guard lock(mutex_);
  all.reserve(readings_.size());
  for (const auto& [path, reading] : readings_) all.push_back(path);
  return all;
}

bool FilesRead::holds(const std::filesystem::path& path) const {
  std::error_code absent;
  return std::ranges::any_of(paths(), [&](const auto& read) { return equivalent(read, path, absent); });
}

bool FilesRead::any_newer_than(std::filesystem::file_time_type time) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(readings_, [&](const auto& read) { return read.second.modified > time; });
}

FileDigests FilesRead::digests() {
  FileDigests all;
  const std::lock_guard lock(mutex_);
  for (auto& [path, reading] : readings_) {
    if (!reading.digest) {
      std::error_code absent;
      if (is_other(status(path, absent))) continue;
      const uint64_t digest = digest_of_file(path).value_or(0);
      reading.digest = last_write_time(path, absent) == reading.modified ? digest : ~digest;
    }
    all[path.string()] = *reading.digest;
  }
  return all;
}

StudioOptions studio_for(const Request& request) {
  StudioOptions studio = request.studio;
  studio.shows_environment = request.background.kind == Background::Kind::kEnvironment;
  if (request.background.kind == Background::Kind::kColor) studio.ground_color = request.background.color;
  studio.surface_points = surface_points;
  return studio;
}

Input::Input(const Request& request) : studio(studio_for(request)) {
  LoadOptions load = request.load;
  load.on_read = [files = files](const std::filesystem::path& path) { files->add(path); };
  if (request.environment) {
    files->add(*request.environment);
    studio.environment = std::make_shared<const Image<Color>>(read_radiance_image(*request.environment));
  }
  scenes = load_scenes(request.input, load);
}

}  // namespace raywright
