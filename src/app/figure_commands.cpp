#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/console.h"
#include "job/measure.h"
#include "job/survey.h"

namespace raywright {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(Vec3d v) {
  return {v.x, v.y, v.z};
}

std::string as_json(const Statistics& facts) {
  return Json{{"triangles", facts.triangles},
              {"other_shapes", facts.other_shapes},
              {"bounds", {{"min", as_json(facts.bounds.lower)}, {"max", as_json(facts.bounds.upper)}}},
              {"area", facts.area},
              {"closed", facts.closed},
              {"volume", facts.volume ? Json(*facts.volume) : Json()},
              {"open_edges", facts.open_edges},
              {"non_manifold_edges", facts.non_manifold_edges}}
             .dump() +
         '\n';
}

std::string as_text(const Statistics& facts) {
  const auto three = [](Vec3d v, std::string_view between) {
    return fmt::format("{1:.7g}{0}{2:.7g}{0}{3:.7g}", between, v.x, v.y, v.z);
  };
  std::string text;
  const auto row = [&](std::string_view name, const auto& value) {
    text += fmt::format("{:<20}{}\n", name, value);
  };
  row("triangles", facts.triangles);
  if (facts.other_shapes > 0)
    row("other shapes", fmt::format("{} (so the figures below are estimates)", facts.other_shapes));
  row("size", three(facts.bounds.size(), " x "));
  row("bounds",
      fmt::format("({}) to ({})", three(facts.bounds.lower, ", "), three(facts.bounds.upper, ", ")));
  row("area", fmt::format("{:.7g}", facts.area));
  row("closed", facts.closed ? "yes" : "no");
  if (facts.volume) row("volume", fmt::format("{:.7g}", *facts.volume));
  if (facts.open_edges > 0) row("open edges", facts.open_edges);
  if (facts.non_manifold_edges > 0) row("non-manifold edges", facts.non_manifold_edges);
  return text;
}

}  // namespace

void run_info(const Arguments& arguments) {
  const Statistics facts = survey(load_scene(arguments.request.input, arguments.request.load));
  print_result(arguments.json ? as_json(facts) : as_text(facts));
}

void run_measure(const Arguments& arguments) {
  const Request& request = arguments.request;
  const Scene scene = load_scene(request.input, request.load);
  const std::string name = request.input.string();
  const auto warn = [&](const std::string& cause) { request.load.warn(name + ": " + cause); };
  const auto [volume, error, center] =
      naming_file(name, [&] { return measure(scene, warn, arguments.relative_error, request.seed); });
  if (error > arguments.relative_error * volume)
    warn("the error asked for was not reached within the limit of rays");
  if (arguments.json) {
    print_result(Json{{"volume", volume},
                      {"standard_error", error},
                      {"center_of_mass", volume > 0 ? as_json(center) : Json()}}
                     .dump() +
                 '\n');
    return;
  }
  print_result(fmt::format("volume          {:.7g}\nstandard error  {:.2g}\n", volume, error));
  if (volume > 0)
    print_result(fmt::format("centre of mass  ({:.6g}, {:.6g}, {:.6g})\n", center.x, center.y, center.z));
}

}  // namespace raywright
