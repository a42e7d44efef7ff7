// raywright-bench-gpu: times the CUDA back end.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "../race.h"
#include "base/file.h"
#include "beside_cpu.h"
#include "job/input.h"
#include "job/session.h"
#include "support/host_device.h"

namespace raywright::bench {
namespace {

/// From reading the scene to a picture in the host's memory.
double seconds_to_render(const Request& request, const std::filesystem::path& output) {
  std::optional<Session> session;
  Picture picture;
  const double seconds = seconds_of([&] {
    session.emplace(request, InputFile(request).scenes.front(), Session::Kind::kStill);
    picture = session->render(0);
  });
  write_file(output, session->encoder().encode(picture, ImageFormat::kPfm));
  return seconds;
}

int run_command(int argc, char** argv) {
  CLI::App app("Times the CUDA back end");
  app.require_subcommand(1);
  Request request{.device = test_device};
  std::pair<int, int> size{kDefaultSize.width, kDefaultSize.height};
  std::filesystem::path output;
  CLI::App* const render =
      app.add_subcommand("render", "As raywright does, and prints the seconds without start-up");
  render->add_option("SCENE", request.input)->required();
  render->add_option("-o", output, "A PFM file")->required();
  render->add_option("--size", size)->delimiter('x');
  render->add_option("--spp", request.samples);
  render->add_option("--bounces", request.bounces);
  render->add_option("--seed", request.seed);
  render->add_flag("--raw", request.raw);
  render->callback([&] {
    // CUDA loads each kernel when it is first launched.
    Request first = request;
    first.size = Size{64, 36};
    first.samples = 1;
    seconds_to_render(first, output);
    request.size = Size{size.first, size.second};
    fmt::print("{}\n", seconds_to_render(request, output));
  });

  int most_samples = 0;
  std::vector<std::filesystem::path> inputs;
  CLI::App* const compare =
      app.add_subcommand("compare", "Prints rays and samples a second, beside the CPU's");
  compare->add_option("SAMPLES", most_samples, "At most")->required()->check(CLI::PositiveNumber);
  compare->add_option("SCENE", inputs)->required();
  compare->callback([&] { race_devices(most_samples, inputs); });
  CLI11_PARSE(app, argc, argv);
  return 0;
}

}  // namespace
}  // namespace raywright::bench

int main(int argc, char** argv) {
  return raywright::bench::exit_status([&] { return raywright::bench::run_command(argc, argv); });
}
