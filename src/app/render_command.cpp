#include <unistd.h>

#include "app/command_line.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/file.h"
#include "job/still.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

bool names_a_file(const fs::path& output) {
  std::error_code absent;
  return output.has_filename() && !fs::is_directory(output, absent);
}

/// By default, and in a folder, a picture has the name that its scene gives it, or else the input's.
fs::path output_path(const Arguments& arguments, const Scene& scene) {
  if (names_a_file(arguments.output)) return arguments.output;
  return arguments.output / (scene.output.empty()
                                 ? arguments.request.input.filename().replace_extension(".png")
                                 : fs::path(scene.output));
}

void check_output(const fs::path& path) {
  image_format_for(path);
  check_writable(path);
}

}  // namespace

void run_render(const Arguments& arguments) {
  const Request& request = arguments.request;
  const bool piped = arguments.output == "-";
  if (piped && isatty(STDOUT_FILENO) != 0)
    throw UsageError("-o - writes a PNG to standard output, which is a terminal here");
  if (!piped && names_a_file(arguments.output)) check_output(arguments.output);

  Input input(request);
  if (input.scenes.size() > 1 && names_a_file(arguments.output)) {
    throw Error(request.input.string(),
                "it renders " + std::to_string(input.scenes.size()) + " pictures, so -o must name a folder");
  }
  if (piped) {
    ProgressBar bar;
    print_result(Still(request, std::move(input.scenes.front()), input.studio, ImageFormat::kPng)
                     .render([&](double done) { bar.show(done); }));
    return;
  }
  for (const Scene& scene : input.scenes) {
    const fs::path path = output_path(arguments, scene);
    check_output(path);
    if (input.reads(path))
      throw Error(path.string(),
                  "the picture would overwrite a file that it is made from; name another with -o");
  }
  for (Scene& scene : input.scenes) {
    const fs::path path = output_path(arguments, scene);
    ProgressBar bar;
    const std::string bytes =
        Still(request, std::move(scene), input.studio, image_format_for(path)).render([&](double done) {
          bar.show(done);
        });
    const Uninterrupted writing;
    write_file(path, bytes);
    bar.finish(path.string());
  }
}

}  // namespace raywright
