#include <fmt/format.h>

#include "bind/cli/commands.h"
#include "bind/cli/console.h"
#include "bind/cli/reports.h"

namespace raywright {

void run_measure(const Arguments& arguments) {
  const Request& request = arguments.request;
  const Scene scene = load_input(arguments.request);
  const std::string name = request.input.string();
  const auto warn = [&](const std::string& cause) { request.load.warn(name + ": " + cause); };
  const Measurement found =
      naming_file(name, [&] { return measure(scene, warn, arguments.relative_error, request.seed); });
  if (arguments.json) return print_result(line_of(as_json(found)));
  const auto [volume, error, center, open_shapes] = found;
  print_result(fmt::format("volume          {:.7g}\nstandard error  {:.2g}\n", volume, error));
  if (volume > 0)
    print_result(fmt::format("centre of mass  ({:.6g}, {:.6g}, {:.6g})\n", center.x, center.y, center.z));
}

}  // namespace raywright
