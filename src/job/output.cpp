#include "job/output.h"

#include <fmt/format.h>

#include <charconv>

#include "base/file.h"

namespace raywright {
namespace {

/// The last run of # in a file's name: where it starts, and its length.
std::pair<size_t, size_t> number_field(const std::string& name) {
  const size_t end = name.find_last_of('#') + 1;
  const size_t start = end == 0 ? 0 : name.find_last_not_of('#', end - 1) + 1;
  return {start, end - start};
}

}  // namespace

Output Output::at(const std::filesystem::path& path, bool expected) {
  if (path == "-") return {path, Kind::kPrinted};
  if (const auto video = video_format_for(path)) return {.path = path, .kind = Kind::kVideo, .video = *video};
  const bool numbered = number_field(path.filename().string()).second >= (expected ? 1 : 2);
  try {
    return {path, numbered ? Kind::kFrames : Kind::kPicture, image_format_for(path)};
  } catch (const Error& error) {
    throw Error(std::string(error.what()) + "; or, for a video, .mp4, .webm or .gif");
  }
}

bool Output::is_stream() const {
  std::error_code absent;
  return kind == Kind::kPrinted || is_other(status(path, absent));
}

std::filesystem::path Output::frame(int number) const {
  std::string name = path.filename().string();
  const auto [start, digits] = number_field(name);
  return path.parent_path() / name.replace(start, digits, fmt::format("{:0{}}", number, digits));
}

std::map<int, std::filesystem::path> Output::existing_frames() const {
  const size_t start = number_field(path.filename().string()).first;
  const std::string before = path.filename().string().substr(0, start);
  std::map<int, std::filesystem::path> frames;
  for (const std::string& name : names_starting_with(path.parent_path(), before)) {
    // Digits may follow the number in the pattern, so each length is tried.
    for (size_t end = start + 1; end < name.size(); ++end) {
      int number = -1;
      const char* last = std::from_chars(&name[start], &name[end], number).ptr;
      if (last != &name[end] || number < 0) break;
      if (frame(number).filename() == name) frames[number] = frame(number);
    }
  }
  return frames;
}

std::filesystem::path Output::beside(std::string_view suffix) const {
  return std::filesystem::path(path).replace_extension().concat(suffix).concat(path.extension().string());
}

}  // namespace raywright
