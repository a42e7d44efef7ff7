#include "base/file.h"
#include "bind/cli/commands.h"
#include "bind/cli/console.h"
#include "job/input.h"
#include "job/session.h"

namespace raywright {
namespace {

/// Any name will do for a thumbnail, so `raywright thumbnail *.stl` could otherwise cost a model.
void check_thumbnail_place(const std::filesystem::path& path) {
  constexpr std::string_view kSignature = "\x89PNG";
  check_writable(path);
  std::error_code no_size;
  const size_t size = file_size(path, no_size);
  if (no_size || size == 0) return;
  std::string start;
  read_file_part(path, 0, std::min(size, kSignature.size()), start);
  if (start != kSignature)
    throw Error(path.string(), "this would overwrite a file that is not a PNG; choose another name");
}

}  // namespace

/// File managers run this on files that nobody has opened yet, so it never runs a Lua scene.
void run_thumbnail(const Arguments& arguments) {
  check_thumbnail_place(arguments.output);
  Request request = arguments.request;
  request.size = {arguments.thumbnail_side, arguments.thumbnail_side};
  request.quality = Quality::kDraft;
  request.is_thumbnail = true;
  request.background.kind = Background::Kind::kTransparent;
  request.load.guesses_format = true;
  FilesRead files;
  request.load.on_read = [&](const std::filesystem::path& path) { files.add(path); };
  Scene model = load_model(request.input, request.load);
  if (files.holds(arguments.output))
    throw Error(arguments.output, "the model is made from this file; choose another name");
  Session session(request, std::move(model), Session::Kind::kStill);
  const std::string bytes = session.encoder().encode(session.render(0), ImageFormat::kPng);
  without_interruption([&] { write_file(arguments.output, bytes); });
}

}  // namespace raywright
