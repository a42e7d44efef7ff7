#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands.h"
#include "app/console.h"
#include "scene/statistics.h"

namespace raywright {
namespace {

using Json = nlohmann::ordered_json;

Json as_json(Vec3d v) {
  return {v.x, v.y, v.z};
}

std::string as_json(const Statistics& facts) {
  return Json{{"triangles", facts.triangles},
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
  const Statistics facts = statistics(load_model(arguments.request.input, arguments.request.load));
  print_result(arguments.json ? as_json(facts) : as_text(facts));
}

}  // namespace raywright
