// 3MF: the consortium's format, and the projects that slicers save in it.
#include <fmt/format.h>

#include <numeric>

#include "io/part_choice.h"
#include "io/threemf/builder.h"

namespace raywright {
namespace threemf {
namespace {

/// A file that lists no plates, or puts nothing on them, has one that holds all its items.
std::vector<BuildPlate> plates_of(const Project& project, const std::vector<size_t>& all_items) {
  if (std::ranges::all_of(project.plates, [](const BuildPlate& plate) { return plate.items.empty(); }))
    return {{"", all_items}};
  return project.plates;
}

/// The plate that was asked for, or else the first that shows what was asked for. Nothing if no one plate
/// holds the parts that were named.
std::optional<size_t> choose_plate(const std::vector<BuildPlate>& plates, const ModelFile& file,
                                   Builder& builder) {
  const LoadOptions& options = file.options;
  if (options.plate) {
    check_plate(*options.plate, plates.size(), file.name());
    if (plates[*options.plate - 1].items.empty())
      throw Error(file.name(), fmt::format("plate {} is empty", *options.plate));
    return *options.plate - 1;
  }
  for (size_t i = 0; i < plates.size(); ++i) {
    if (plates[i].items.empty()) continue;
    if (options.objects.empty() || has_parts(*builder.build(plates[i].items), options.objects)) return i;
  }
  return std::nullopt;
}

Scene read_package(const ModelFile& file) {
  const Package package(file);
  ModelPart root = read_model_part(package, find_root_part(package));
  if (root.items.empty()) {
    throw Error(file.name(),
                package.first_ending_in(".gcode").empty()
                    ? "the build has no items, so there are no faces to draw"
                    : "this is a sliced file, with G-code and no faces; open the project instead");
  }
  const Project project = read_project(package, root, file.options.warn);
  std::vector<size_t> all_items(root.items.size());
  std::iota(all_items.begin(), all_items.end(), 0);
  const std::vector<BuildPlate> plates = plates_of(project, all_items);

  Contents contents{.unit = std::string(root.unit.symbol)};
  Builder builder(file, package, root, project, contents);
  const std::optional<size_t> chosen = choose_plate(plates, file, builder);
  const std::vector<size_t>& items = chosen ? plates[*chosen].items : all_items;
  NodePtr group = builder.build(items);
  if (group->children.empty()) throw Error(file.name(), "the file has no faces to draw");

  if (plates.size() > 1) {
    for (const BuildPlate& plate : plates) {
      Plate& listed = contents.plates.emplace_back(Plate{plate.name, {}});
      for (const size_t item : plate.items) listed.parts.push_back(builder.name_of(root.items[item]));
    }
    if (chosen) contents.shown_plate = *chosen + 1;
  }
  if (!file.options.plate && file.options.objects.empty()) {
    if (plates.size() > 1) {
      file.warn(fmt::format("this is plate {} of {}; --plate shows another", *chosen + 1, plates.size()));
    } else if (items.size() < all_items.size()) {
      file.warn(fmt::format("left out {} of {} objects for lying off the plate; --object shows them",
                            all_items.size() - items.size(), all_items.size()));
    }
  }
  return {
      .root = std::move(group), .up = Axis::kZ, .contents = std::make_shared<Contents>(std::move(contents))};
}

}  // namespace
}  // namespace threemf

Scene read_3mf(ModelFile file) {
  Scene scene = threemf::read_package(file);
  file.free_bytes();
  return scene;
}

}  // namespace raywright
