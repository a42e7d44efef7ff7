#include <unistd.h>

#include "app/command_line.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/file.h"
#include "job/still.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

/// By default, and in a folder, the picture is named after the input.
fs::path output_path(const Arguments& arguments) {
  const fs::path given = arguments.output;
  std::error_code absent;
  if (given.has_filename() && !fs::is_directory(given, absent)) return given;
  return given / arguments.request.input.filename().replace_extension(".png");
}

}  // namespace

void run_render(const Arguments& arguments) {
  ProgressBar bar;
  const auto progress = [&](double done) { bar.show(done); };
  if (arguments.output == "-") {
    if (isatty(STDOUT_FILENO) != 0)
      throw UsageError("-o - writes a PNG to standard output, which is a terminal here");
    print_result(Still(arguments.request, ImageFormat::kPng).render(progress));
    return;
  }

  const fs::path path = output_path(arguments);
  const ImageFormat format = image_format_for(path);
  check_writable(path);
  const Still still(arguments.request, format);
  if (still.reads(path)) {
    throw Error(path.string(),
                "the picture would overwrite a file that it is made from; name another with -o");
  }
  const std::string bytes = still.render(progress);
  const Uninterrupted writing;
  write_file(path, bytes);
  bar.finish(path.string());
}

}  // namespace raywright
