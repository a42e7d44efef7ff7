#include <fmt/format.h>

#include "base/words.h"
#include "bind/cli/commands.h"
#include "bind/cli/console.h"
#include "bind/cli/reports.h"
#include "image/levels.h"

namespace raywright {
namespace {

/// Two columns, of names and values.
class Listing {
 public:
  void row(std::string_view name, std::string_view value) {
    text_ += fmt::format("{:<20}{}\n", name, printable(value));
  }

  void list(std::string_view name, const std::vector<std::string>& values) {
    constexpr size_t kMostRows = 50;
    for (size_t i = 0; i < std::min(values.size(), kMostRows); ++i) row(i == 0 ? name : "", values[i]);
    if (values.size() > kMostRows)
      row("", fmt::format("and {} more, which --json lists", values.size() - kMostRows));
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

void list_figures(const Statistics& facts, const std::string& unit, Listing& listing) {
  const auto three = [](Vec3d v, std::string_view between) {
    return fmt::format("{1:.7g}{0}{2:.7g}{0}{3:.7g}", between, v.x, v.y, v.z);
  };
  const auto in_units = [&](std::string_view power) {
    return unit.empty() ? "" : fmt::format(" {}{}", unit, power);
  };
  listing.row("triangles", std::to_string(facts.triangles));
  if (facts.points > 0) listing.row("points", std::to_string(facts.points));
  if (facts.other_shapes > 0)
    listing.row("other shapes", fmt::format("{} (so the figures below are estimates)", facts.other_shapes));
  if (facts.bounds.empty()) return;
  listing.row("size", three(facts.bounds.size(), " x ") +
                          (unit.empty() ? " (the file names no unit)" : in_units("")));
  listing.row("bounds",
              fmt::format("({}) to ({})", three(facts.bounds.lower, ", "), three(facts.bounds.upper, ", ")));
  listing.row("area", fmt::format("{:.7g}{}", facts.area, in_units("²")));
  listing.row("closed", facts.closed ? "yes" : "no");
  if (facts.volume) listing.row("volume", fmt::format("{:.7g}{}", *facts.volume, in_units("³")));
  if (facts.open_edges > 0) listing.row("open edges", std::to_string(facts.open_edges));
  if (facts.non_manifold_edges > 0)
    listing.row("non-manifold edges", std::to_string(facts.non_manifold_edges));
}

std::string as_text(const InfoReport& report) {
  const Contents& contents = report.contents;
  Listing listing;
  list_figures(report.facts, contents.unit, listing);
  listing.list("parts", report.parts);
  std::vector<std::string> materials;
  for (const Material* material : report.materials) {
    const std::string look = material->color.is_textured() ? "textured" : hex_code(material->color.value);
    materials.push_back(material->name.empty() ? look : fmt::format("{} ({})", material->name, look));
  }
  listing.list("materials", materials);
  for (size_t i = 0; i < contents.plates.size(); ++i) {
    const Plate& plate = contents.plates[i];
    const size_t count = plate.parts.size();
    listing.row(fmt::format("plate {}{}", i + 1, contents.shown_plate == i + 1 ? " (shown)" : ""),
                fmt::format("{}{}{} object{}", plate.name, plate.name.empty() ? "" : ": ", count,
                            count == 1 ? "" : "s"));
    if (contents.shown_plate != i + 1) listing.list("", plate.parts);
  }
  listing.list("cameras", contents.cameras);
  listing.list("animations", contents.animations);
  listing.list("variants", contents.variants);
  return listing.text();
}

/// Of several, each says which it is.
std::string info_of(const Request& request, bool as_line, bool is_one_of_several) {
  const Scene scene = load_input(request);
  const InfoReport report(scene);
  if (!as_line)
    return is_one_of_several ? printable(request.input.string()) + '\n' + as_text(report) + '\n'
                             : as_text(report);
  Json json = is_one_of_several ? Json{{"input", request.input}} : Json::object();
  json.update(as_json(report));
  return line_of(json);
}

}  // namespace

Scene load_input(const Request& request) {
  Scene scene = load_scene(request.input, request.load);
  if (request.load.camera && scene.camera) request.load.warn(has_no_effect("--camera", "no picture is made"));
  return scene;
}

void run_info(const Arguments& arguments) {
  const Job job = job_for(arguments);
  Request request = job.request;
  if (!job.is_batch()) return print_result(info_of(request, arguments.json, false));
  size_t failures = 0;
  for (const std::filesystem::path& input : job.inputs) {
    request.input = input;
    std::string result;
    try {
      result = info_of(request, arguments.json, true);
    } catch (const std::exception& error) {
      ++failures;
      print_message("error", error.what());
      if (arguments.json) result = line_of({{"input", input}, {"error", error.what()}});
    }
    print_result(result);
  }
  if (failures > 0) throw Error(fmt::format("{} of {} inputs failed", failures, job.inputs.size()));
}

}  // namespace raywright
