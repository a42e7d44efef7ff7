#include "job/input.h"

#include "base/digest.h"
#include "base/file.h"
#include "base/words.h"
#include "io/formats.h"
#include "io/part_choice.h"
#include "job/input_names.h"

namespace raywright {

void FilesRead::add(const std::filesystem::path& path) {
  std::error_code absent;
  const std::lock_guard lock(mutex_);
  readings_.try_emplace(absolute(path),
                        Reading{last_write_time(path, absent), is_other(status(path, absent))});
}

void FilesRead::add(const FileDigests& digests) {
  const std::lock_guard lock(mutex_);
  for (const auto& [path, digest] : digests) {
    const Reading& own = readings_.try_emplace(path, Reading{.digest = digest}).first->second;
    if (own.digest.value_or(digest) != digest)
      throw Error(path, "the ranks read different bytes from this file");
  }
}

void FilesRead::add_sought(const std::filesystem::path& path) {
  const std::lock_guard lock(mutex_);
  sought_.insert(absolute(path));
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
  return exists(path, absent) &&
         std::ranges::any_of(paths(), [&](const auto& read) { return equivalent(read, path, absent); });
}

bool FilesRead::holds_a_pipe() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(readings_, [](const auto& entry) { return entry.second.is_pipe; });
}

bool FilesRead::was_sought(const std::filesystem::path& path) const {
  std::error_code absent;
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(sought_, [&](const std::filesystem::path& sought) {
    return equals_ignoring_case(sought.filename().native(), path.filename().native()) &&
           equivalent(sought.parent_path(), absolute(path).parent_path(), absent);
  });
}

uint64_t FilesRead::digest_from(const std::filesystem::path& input) {
  if (holds_a_pipe()) return 0;
  FileDigests files = digests();
  {
    const std::lock_guard lock(mutex_);
    for (const std::filesystem::path& path : sought_) {
      if (is_taken(path)) files.try_emplace(path.string());
    }
  }
  const std::filesystem::path own = full_path(input);
  std::set<std::pair<std::string, uint64_t>> named;
  for (const auto& [path, contents] : files) {
    const std::filesystem::path full = full_path(path);
    const std::filesystem::path inside = full.lexically_relative(own.parent_path());
    named.emplace(full == own ? "" : *inside.begin() == ".." ? full.filename() : inside, contents);
  }
  Packer all;
  for (const auto& [name, contents] : named) all.put_list(name).put(contents);
  return digest(all.bytes);
}

FileDigests FilesRead::digests() {
  FileDigests all;
  const std::lock_guard lock(mutex_);
  for (auto& [path, reading] : readings_) {
    if (reading.is_pipe) continue;
    if (!reading.digest) {
      std::error_code absent;
      const uint64_t digest = digest_of_file(path).value_or(0);
      reading.digest = last_write_time(path, absent) == reading.modified ? digest : ~digest;
    }
    all[path.string()] = *reading.digest;
  }
  return all;
}

Request silenced(Request request) {
  request.load.warn = [](const std::string&) {};
  request.load.print = {};
  return request;
}

std::vector<Scene> load_scenes(const Request& request) {
  if (!request.gathering) return load_scenes(request.input, request.load);
  // Patterns may name the files.
  LoadOptions whole = request.load;
  whole.objects = whole.hidden = {};
  std::vector<std::filesystem::path> files{request.input};
  files.insert(files.end(), request.companions.begin(), request.companions.end());
  const std::vector<std::filesystem::path> names = distinct_names(files);
  std::vector<std::pair<std::string, Scene>> named;
  for (size_t i = 0; i < files.size(); ++i) {
    // A file that is given again is there again.
    const std::filesystem::path name = names[i].empty() ? without_extension(files[i].filename()) : names[i];
    whole.plate = format_named_by(files[i]) == format_with(".3mf") ? request.load.plate : std::nullopt;
    named.emplace_back(name.string(), load_scene(files[i], whole));
  }
  LoadOptions choice = request.load;
  choice.plate.reset();
  return {choose_parts(gathered(named, *request.gathering, request.studio), choice, request.input.string())};
}

InputFile::InputFile(Request request) : path(request.input) {
  request.load.on_read = [files = files](const std::filesystem::path& file) { files->add(file); };
  request.load.on_sought = [files = files](const std::filesystem::path& file) { files->add_sought(file); };
  if (request.environment) files->add(*request.environment);
  scenes = load_scenes(request);
}

}  // namespace raywright
