#include "io/part_choice.h"

#include <fmt/format.h>

#include <unordered_map>

#include "base/spelling.h"
#include "base/words.h"
#include "scene/animation.h"
#include "scene/inventory.h"

namespace raywright {
namespace {

/// Copies the paths that lead to the named nodes, and shares what the original shares.
class Pruner {
 public:
  explicit Pruner(std::span<const std::string> names) : names_(names) {}

  /// Null if nothing under the node is named.
  NodePtr prune(const NodePtr& node) {
    if (is_among(node->name, names_)) return node;
    const auto [entry, is_new] = pruned_.try_emplace(node.get());
    NodePtr& result = entry->second;
    if (!is_new) return result;
    Node copy{.transform = node->transform,
              .material = node->material,
              .replaces_materials = node->replaces_materials,
              .trajectory = node->trajectory};
    for (const NodePtr& child : node->children) {
      if (NodePtr kept = prune(child)) copy.children.push_back(std::move(kept));
    }
    if (!copy.children.empty()) result = std::make_shared<Node>(std::move(copy));
    return result;
  }

 private:
  std::span<const std::string> names_;
  std::unordered_map<const Node*, NodePtr> pruned_;
};

[[noreturn]] void refuse_part(const std::string& name, const std::vector<std::string>& known,
                              const std::string& file) {
  std::string hint = suggest(name, known);
  const auto longer = std::ranges::find_if(
      known, [&](const std::string& part) { return find_ignoring_case(part, name) != std::string::npos; });
  if (hint.empty() && longer != known.end()) hint = "; did you mean '" + *longer + "'?";
  if (hint.empty()) hint = known.empty() ? "; the file names no parts" : "; `raywright info` lists the parts";
  throw Error(file, fmt::format("no part is named '{}'{}", name, printable(hint)));
}

}  // namespace

bool is_among(std::string_view name, std::span<const std::string> names) {
  return std::ranges::any_of(names,
                             [&](const std::string& other) { return equals_ignoring_case(name, other); });
}

bool has_parts(const Node& root, std::span<const std::string> names) {
  const std::vector<std::string> known = part_names(root);
  return std::ranges::all_of(names, [&](const std::string& name) { return is_among(name, known); });
}

void check_plate(int plate, size_t count, const std::string& file) {
  if (plate < 1 || static_cast<size_t>(plate) > count)
    throw Error(file, fmt::format("there is no plate {}: the file has {}", plate, count));
}

Scene choose_parts(Scene scene, const LoadOptions& options, const std::string& file) {
  Contents contents = scene.contents ? *scene.contents : Contents{};
  if (options.plate) check_plate(*options.plate, std::max<size_t>(contents.plates.size(), 1), file);
  if (options.objects.empty()) return scene;
  const std::vector<std::string> known = part_names(scene);
  for (const std::string& name : options.objects) {
    if (!is_among(name, known)) refuse_part(name, known, file);
  }
  const auto narrow = [names = options.objects](Scene whole) {
    const NodePtr kept = Pruner(names).prune(whole.root);
    whole.root = kept ? kept : std::make_shared<Node>();
    return whole;
  };
  scene = narrow(std::move(scene));
  contents.parts.clear();
  scene.contents = std::make_shared<Contents>(std::move(contents));
  if (scene.animation) {
    Animation animation = *scene.animation;
    animation.scene_at = [narrow, whole = std::move(animation.scene_at)](double time) {
      return narrow(whole(time));
    };
    scene.animation = std::make_shared<Animation>(std::move(animation));
  }
  return scene;
}

}  // namespace raywright
