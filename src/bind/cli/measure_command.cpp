#include <fmt/format.h>

#include "bind/cli/commands.h"
#include "bind/cli/console.h"
#include "bind/cli/json.h"
#include "job/measure.h"

namespace raywright {

void run_measure(const Arguments& arguments) {
  const Request& request = arguments.request;
  const Scene scene = load_input(arguments.request);
  const std::string name = request.input.string();
  const auto warn = [&](const std::string& cause) { request.load.warn(name + ": " + cause); };
  const auto [volume, error, center, open_shapes] =
      naming_file(name, [&] { return measure(scene, warn, arguments.relative_error, request.seed); });
  if (error > arguments.relative_error * volume)
    warn(volume > 0 ? "the error asked for was not reached within the limit of rays"
                    : "no ray met a solid, so it is empty or very thin");
  if (arguments.json) {
    print_result(Json{{"volume", volume},
                      {"standard_error", error},
                      {"center_of_mass", volume > 0 ? Json{center.x, center.y, center.z} : Json()},
                      {"open_shapes", open_shapes}}
                     .dump() +
                 '\n');
    return;
  }
  print_result(fmt::format("volume          {:.7g}\nstandard error  {:.2g}\n", volume, error));
  if (volume > 0)
    print_result(fmt::format("centre of mass  ({:.6g}, {:.6g}, {:.6g})\n", center.x, center.y, center.z));
}

}  // namespace raywright
