// raywright-bench: times Raywright beside its rivals and prints Markdown tables.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "shape_suite.h"
#include "subdivision_suite.h"
#include "triangle_suite.h"

namespace raywright::bench {
namespace {

struct SceneArguments {
  std::vector<std::string> outside;
  std::vector<std::tuple<std::string, double, double, double, double, double, double>> inside;
  /// The count is checked but kept as text: with a number here, g++ 12 warns inside CLI11.
  std::vector<std::pair<std::string, std::string>> grids;

  std::vector<TriangleScene> load() const {
    std::vector<TriangleScene> scenes;
    scenes.reserve(outside.size() + inside.size() + grids.size());
    for (const std::string& file : outside) scenes.push_back(load_scene(file));
    for (const auto& [file, x, y, z, to_x, to_y, to_z] : inside) {
      scenes.push_back(seen_from_inside(load_scene(file), {x, y, z}, {to_x, to_y, to_z}));
    }
    for (const auto& [file, side] : grids) scenes.push_back(grid_of(load_scene(file), std::stoi(side)));
    if (scenes.empty()) return generated_scenes();
    return scenes;
  }
};

int run(int argc, char** argv) {
  std::map<std::string, Traversal> traversals;
  for (const Traversal& traversal : supported_traversals()) traversals.emplace(traversal.name, traversal);
  std::string traversal{best_traversal().name};
  SceneArguments scenes;
  int runs = 5;
  bool as_json = false;

  CLI::App app("Times Raywright beside Embree. Given no models, it generates three scenes.");
  app.add_option("models", scenes.outside, "Models to see from outside");
  app.add_option("--inside", scenes.inside, "A model, a camera position in it, and the point looked at")
      ->type_name("FILE X Y Z X Y Z")
      ->allow_extra_args(false);
  app.add_option("--grid", scenes.grids, "N x N x N copies of a model, not instanced")
      ->type_name("FILE N")
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 100).application_index(1));
  app.add_option("--runs", runs, "Runs to take the best of")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  app.add_option("--traversal", traversal, "Instruction set; avx2 holds Embree to it too")
      ->check(CLI::IsMember(traversals))
      ->capture_default_str();
  app.add_flag("--json", as_json, "Report on models as JSON");
  std::vector<std::string> kinds{"spheres", "hairs", "instances"};
  std::string instanced;
  CLI::App* shapes = app.add_subcommand("shapes", "Time other shapes than triangles")->fallthrough();
  shapes->add_option("kinds", kinds, "Which scenes")
      ->check(CLI::IsMember(std::vector(kinds)))
      ->capture_default_str();
  shapes->add_option("--mesh", instanced, "The model to instance; by default, a generated knot");
  std::string cage;
  CLI::App* subdivision =
      app.add_subcommand("subdivision", "Compare dicing on demand with refining ahead")->fallthrough();
  subdivision->add_option("cage", cage, "A model to subdivide; by default, a generated ring");
  CLI11_PARSE(app, argc, argv);

  if (subdivision->parsed()) {
    fmt::print("{}", run_subdivision_suite(cage, runs));
    return 0;
  }
  if (shapes->parsed()) {
    std::vector<ShapeScene> chosen;
    chosen.reserve(kinds.size());
    for (const std::string& kind : kinds) {
      chosen.push_back(kind == "spheres" ? cloud_of_spheres()
                       : kind == "hairs" ? ball_of_fur()
                                         : crowd_of(instanced.empty() ? knot() : load_scene(instanced)));
    }
    fmt::print("{}", run_shape_suite(chosen, traversals.at(traversal), runs));
    return 0;
  }
  fmt::print("{}", run_triangle_suite(scenes.load(), traversals.at(traversal), runs, as_json));
  return 0;
}

}  // namespace
}  // namespace raywright::bench

int main(int argc, char** argv) {
  return raywright::bench::exit_status([&] { return raywright::bench::run(argc, argv); });
}
