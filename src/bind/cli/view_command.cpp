#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

#include "bind/cli/console.h"
#include "bind/cli/options.h"
#include "bind/viewer/site.h"
#include "bind/viewer/worker.h"
#include "device/device_integrator.h"
#include "job/options.h"

namespace raywright {
namespace {

/// The viewer starts this program again under this name, with the same input, to do its rendering.
constexpr const char* kWorkerName = "raywright-view";

void be_worker(const Request& request) {
  prctl(PR_SET_NAME, kWorkerName);
  run_worker({.socket = STDIN_FILENO,
              .input = request.input,
              .read_choices = request_with,
              .print = request.load.print,
              .dismissed = [] { _exit(0); }});
}

std::vector<std::string> worker_command(const Arguments& arguments, const Request& request) {
  std::vector<std::string> command{kWorkerName, "view"};
  if (arguments.threads > 0) command.push_back("--threads=" + std::to_string(arguments.threads));
  const std::string input = request.input.string();
  command.push_back(input.starts_with('-') ? "./" + input : input);
  return command;
}

/// What is wrong inside a file is shown on the page, where it can be mended.
void check_viewable(const std::filesystem::path& path) {
  std::error_code failure;
  if (is_regular_file(path, failure)) return;
  throw Error(path.string(), failure ? "cannot read: " + failure.message()
                                     : "this is a folder, a pipe or a device, not a file");
}

bool has_display() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
    return value != nullptr && *value != '\0';
  });
}

}  // namespace

void run_view(const Arguments& arguments) {
  if (std::string_view(program_invocation_name) == kWorkerName) return be_worker(arguments.request);
  const Job job = job_for(arguments);
  const Request& request = job.request;
  if (job.inputs.size() > 1)
    throw UsageError("the viewer shows several inputs only with --combine or --arrange");
  check_viewable(request.input);
  Choices given = arguments.given;
  for (const std::filesystem::path& companion : request.companions) {
    check_viewable(companion);
    given.push_back({absolute(companion).string(), std::nullopt});
  }
  for (const auto& [option, value] : arguments.given) {
    if (option == "--environment") check_viewable(*value);
  }
  // Refuses a size that is past the limits.
  settings_for(request, Scene{});
  if (request.device != nullptr) check_suits_device(request.method.value_or(MethodKind::kPath));
  // A browser may hang up at any time.
  std::signal(SIGPIPE, SIG_IGN);
  Viewer viewer({.input = request.input,
                 .choices = given,
                 .worker_command = worker_command(arguments, request),
                 .warn = request.load.warn,
                 .failed = [](const std::string& message) { print_message("error", message); }});
  const Controls controls(request.input, arguments.given, words_of_option("method"), request_with);
  const WebSite site(viewer, controls, arguments.port);
  print_result(site.address() + "\n");
  const bool opened = arguments.opens_browser && has_display() && launch({"xdg-open", site.invitation()});
  print_message("note",
                opened ? "Ctrl-C ends the viewer" : "open that address in a browser; Ctrl-C ends the viewer");
  while (true) viewer.tend();
}

}  // namespace raywright
