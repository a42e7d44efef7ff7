#include "bind/python/objects.h"

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bind/cli/reports.h"
#include "bind/python/options.h"
#include "job/input.h"
#include "job/input_names.h"
#include "scene/animation.h"
#include "scene/extent.h"
#include "scene/parts.h"
#include "scene/rewriting.h"

namespace raywright::python {
namespace {

Held load(Call& call, const std::vector<std::filesystem::path>& paths, const Options& options) {
  Held held{.object = {}, .file = paths.at(0), .inbox = std::make_shared<Inbox>()};
  Request request = options.request;
  request.load = held.inbox->receiving(request.load);
  call.run(held.inbox, {}, options.threads, [&] {
    check_consistent(request);
    const std::vector<std::filesystem::path> files = request.gathering ? with_folders_opened(paths) : paths;
    if (files.size() > 1 && !request.gathering)
      throw Error("several files need combine=True or arrange=True");
    request.input = files.front();
    request.companions.assign(files.begin() + 1, files.end());
    std::vector<Scene> scenes = load_scenes(request);
    if (scenes.size() > 1)
      request.load.warn(held.name() + ": it makes several pictures, and this is the first");
    Scene& scene = scenes.front();
    if (scene.animation) scene.animation = thread_safe(*scene.animation);
    held.object = std::make_shared<const Scene>(std::move(scene));
  });
  return held;
}

/// As JSON.
template <typename Find>
std::string report_on(Call& call, const Held& held, const Options& options, const Find& find) {
  const std::shared_ptr<Inbox> inbox = held.inbox_or_new();
  const auto warn = [&](const std::string& cause) { inbox->receiving({}).warn(held.name() + ": " + cause); };
  std::string line;
  call.run(inbox, {}, options.threads, [&] {
    const Scene scene = options.chosen_parts_of(held);
    line = line_of(naming_file(held.name(), [&] { return as_json(find(scene, warn)); }));
  });
  return line;
}

NodePtr with_children_named(const NodePtr& node) {
  if (!node->name.empty()) return node;
  return edited(*node, [](Node& copy) {
    std::vector<NodePtr>& things = copy.children;
    if (things.size() == 1) things.front() = with_children_named(things.front());
    for (size_t i = 0; i < things.size() && things.size() > 1; ++i) {
      if (part_names(*things[i]).empty())
        things[i] = edited(*things[i], [&](Node& thing) { thing.name = '#' + std::to_string(i); });
    }
  });
}

NodePtr root_of(const Held& held) {
  const auto* item = std::get_if<SceneItem>(&held.object);
  return item == nullptr ? held.scene().root : item->node ? item->node : std::make_shared<const Node>();
}

}  // namespace

const Scene& Held::scene() const {
  const auto* scene = std::get_if<Shared<Scene>>(&object);
  if (scene == nullptr) throw Error(std::string(describe(object)) + " is no scene");
  return **scene;
}

Held Held::with_things_named() const {
  if (!file.empty()) return *this;
  return {std::make_shared<const Scene>(with_root_changed(scene(), with_children_named))};
}

void bind_objects(nb::module_& module) {
  nb::class_<Held>(module, "Object")
      .def(nb::init<const Held&>())
      .def(
          "_describe",
          [](const Held& held) { return to_python(held.file.empty() ? describe(held.object) : held.name()); })
      .def("_is_loaded", [](const Held& held) { return !held.file.empty(); })
      .def("_as_item",
           [](const Held& held) {
             return Held{SceneItem{.node = root_of(held), .size = UnfoldedSize::of(*root_of(held))}};
           })
      .def("_up", [](const Held& held) { return std::string(1, "xyz"[static_cast<int>(held.scene().up)]); })
      .def("_parts", [](const Held& held) { return to_python(part_names(*root_of(held))); })
      .def("_seconds",
           [](const Held& held) { return held.scene().animation ? held.scene().animation->seconds : 0; })
      .def("_bounds", [](const Held& held) {
        const Bounds3d found = Outline(root_of(held)).bounds();
        const auto [lower, upper] = found.empty() ? Bounds3d{{}, {}} : found;
        return std::array{lower.x, lower.y, lower.z, upper.x, upper.y, upper.z};
      });
  module.def("load", load);
  module.def("info", [](Call& call, const Held& held, const Options& options) {
    return report_on(call, held, options,
                     [](const Scene& scene, const WarningSink&) { return InfoReport(scene); });
  });
  module.def("measure", [](Call& call, const Held& held, const Options& options) {
    return report_on(call, held, options, [&](const Scene& scene, const WarningSink& warn) {
      return measure(scene, warn, options.relative_error, options.request.seed);
    });
  });
}

}  // namespace raywright::python
