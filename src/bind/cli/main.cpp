#include <csignal>
#include <new>

#include "base/parallel.h"
#include "bind/cli/console.h"
#include "bind/cli/program.h"

int main(int argc, char** argv) {
  using namespace raywright;
  constexpr int kFailure = 1;
  constexpr int kWrongUsage = 2;

  exit_on_interrupt();
  // A file size limit then shows as an error from the write, which cleans up after itself.
  std::signal(SIGXFSZ, SIG_IGN);
  Arguments arguments;
  arguments.request.load.warn = [](const std::string& message) { print_message("warning", message); };
  arguments.request.load.print = [](const std::string& line) { print_message("print", line); };
  try {
    const Program program = describe_program(arguments);
    const Subcommand* subcommand = parse_command_line(program, argc, argv);
    if (subcommand != nullptr) with_threads(arguments.threads, subcommand->run);
    return 0;
  } catch (const UsageError& error) {
    print_message("error", std::string(error.what()) + "\nSee 'raywright --help'.");
    return kWrongUsage;
  } catch (const std::bad_alloc&) {
    print_message("error", arguments.request.input.string() + ": there is not enough memory");
    return kFailure;
  } catch (const std::exception& error) {
    print_message("error", error.what());
    return kFailure;
  }
}
