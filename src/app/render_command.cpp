#include <unistd.h>

#include "app/command_line.h"
#include "app/commands.h"
#include "app/console.h"
#include "base/file.h"
#include "job/still.h"
#include "load/text.h"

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

void write_whole(const fs::path& path, std::string_view bytes) {
  const Uninterrupted writing;
  write_file(path, bytes);
}

}  // namespace

void run_render(const Arguments& arguments) {
  const Request& request = arguments.request;
  const bool piped = arguments.output == "-";
  const bool exports = !arguments.patches_output.empty();
  if (piped && isatty(STDOUT_FILENO) != 0)
    throw UsageError("-o - writes a PNG to standard output, which is a terminal here");
  if ((exports || request.shows_patches || request.patches) &&
      (request.method != MethodKind::kRadiosity || request.pass != Pass::kPicture)) {
    throw UsageError("there are patches only in a picture made with --method radiosity");
  }
  if (exports && !equals_ignoring_case(fs::path(arguments.patches_output).extension().string(), ".ply")) {
    throw UsageError("--export-patches writes a .ply file");
  }
  if (!piped && names_a_file(arguments.output)) check_output(arguments.output);

  Input input(request);
  if (input.scenes.size() > 1 && (exports || names_a_file(arguments.output))) {
    throw Error(request.input.string(), "it renders " + std::to_string(input.scenes.size()) +
                                            " pictures, which cannot go in one file; name a folder");
  }
  const auto check_target = [&](const fs::path& path) {
    check_writable(path);
    if (input.reads(path))
      throw Error(path.string(),
                  "this would overwrite a file that the picture is made from; choose another name");
  };
  if (exports) check_target(arguments.patches_output);
  for (const Scene& scene : input.scenes) {
    if (!piped) check_target(output_path(arguments, scene));
  }

  for (Scene& scene : input.scenes) {
    const fs::path path = output_path(arguments, scene);
    ProgressBar bar;
    Still still(request, std::move(scene), input.studio, piped ? ImageFormat::kPng : image_format_for(path));
    const std::string bytes = still.render([&](double done) { bar.show(done); });
    piped ? print_result(bytes) : write_whole(path, bytes);
    if (exports) write_whole(arguments.patches_output, still.export_patches());
    bar.finish(path.string());
  }
}

}  // namespace raywright
