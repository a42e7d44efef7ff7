#include "io/part_choice.h"

#include <fmt/core.h>

#include "scene/animation.h"
#include "scene/contents.h"

namespace raywright {

bool has_parts(const Node& root, Patterns patterns) {
  const std::vector<std::string> names = part_names(root);
  return std::ranges::all_of(patterns, [&](const std::string& pattern) {
    return std::ranges::any_of(names, [&](const std::string& name) {
      return matches_any(name, {&pattern, 1});
    });
  });
}

void check_plate(int plate, size_t count, const std::string& file) {
  if (plate < 1 || static_cast<size_t>(plate) > count)
    throw Error(file, fmt::format("there is no plate {}: the file has {}", plate, count));
}

Scene choose_parts(Scene scene, const LoadOptions& options, const std::string& file) {
  if (options.plate)
    check_plate(*options.plate, std::max<size_t>(scene.contents ? scene.contents->plates.size() : 0, 1),
                file);
  if (options.objects.empty() && options.hidden.empty()) return scene;
  Contents contents = scene.contents ? *scene.contents : Contents{};
  if (contents.all_parts.empty()) contents.all_parts = part_names(*scene.root);
  naming_file(file, [&] {
    check_patterns(contents.all_parts, options.objects);
    check_patterns(contents.all_parts, options.hidden);
  });
  scene.contents = std::make_shared<const Contents>(std::move(contents));
  return with_root_changed(std::move(scene),
                           [objects = options.objects, hidden = options.hidden](NodePtr root) {
                             if (!objects.empty()) root = only_parts(root, objects);
                             return hidden.empty() ? root : without_parts(root, hidden);
                           });
}

}  // namespace raywright
