// The builder's constructors, and the descriptions from which the package makes its functions and their
// stubs.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "base/file.h"
#include "base/give_up.h"
#include "bind/python/objects.h"
#include "bind/python/values.h"
#include "image/image_file.h"
#include "io/volume.h"
#include "scene/animation.h"
#include "scene/builder/constructor.h"

namespace raywright::python {
namespace {

/// A program is trusted as a script is not, so it has no limits, and may read any file.
class PythonBuilder final : public Builder {
 public:
  void check_time() const override { stop_if_given_up(); }
  void make_room(size_t /*bytes*/) override {}

  const std::shared_ptr<Inbox> inbox = std::make_shared<Inbox>();

 private:
  NodePtr read_model(const std::filesystem::path& path) override {
    return load_model(path, inbox->receiving({})).root;
  }
  AnyImage read_image(const std::filesystem::path& path) override { return raywright::read_image(path); }
  Volume read_volume(const std::filesystem::path& path, const std::string& grid_name) override {
    return decode_volume(read_file(path), grid_name, path.string());
  }
};

/// `function` gives a held scene. The threads that call it, and that let go of it, lack the GIL.
Shared<Scene> animated(const AnimationSource& source, nb::object function) {
  const std::shared_ptr<nb::object> kept(new nb::object(std::move(function)), [](const nb::object* dying) {
    const nb::gil_scoped_acquire gil;
    delete dying;
  });
  const auto scene_at = [kept](double seconds) {
    const nb::gil_scoped_acquire gil;
    const nb::object made = (*kept)(seconds);
    Scene scene = nb::cast<const Held&>(made).scene();
    scene.animation = nullptr;
    return scene;
  };
  Scene first = scene_at(0);
  first.animation = thread_safe({source.seconds, source.fps, scene_at});
  return std::make_shared<const Scene>(std::move(first));
}

/// By the constructor's own names.
nb::dict keys_for(const Constructor& constructor, const nb::dict& keywords) {
  nb::dict keys;
  for (const auto [keyword, value] : keywords) {
    const std::string given = to_core(nb::str(keyword));
    const auto found = std::ranges::find_if(constructor.parameters, [&](const Parameter& parameter) {
      return parameter.position == 0 && keyword_for(parameter.name) == given;
    });
    if (found == constructor.parameters.end()) {
      std::vector<std::string> known;
      for (const Parameter& parameter : constructor.parameters) {
        if (parameter.position == 0) known.push_back(keyword_for(parameter.name));
      }
      refuse_keyword(constructor.heading.name, given, known);
    }
    keys[found->name.c_str()] = value;
  }
  return keys;
}

/// With no call, it runs on the caller's thread.
Held construct(const Constructor& constructor, Call* call, PythonBuilder& builder,
               const nb::callable& simplify, const nb::tuple& items, const nb::dict& keywords) {
  // Taking the GIL back may mean a wait of milliseconds.
  constexpr size_t kValuesWorthReleasing = 100'000;
  PythonValues values(simplify);
  Object object;
  naming_file("rw." + std::string(constructor.heading.name), [&] {
    const Value arguments = values.add(items + nb::make_tuple(keys_for(constructor, keywords)), "");
    const auto make = [&] { object = constructor(arguments, builder); };
    if (call != nullptr) return call->run(builder.inbox, {}, 0, make);
    std::optional<nb::gil_scoped_release> released;
    if (values.size() > kValuesWorthReleasing) released.emplace();
    make();
  });
  if (const auto* source = std::get_if<Shared<AnimationSource>>(&object))
    return {animated(**source, values.function((*source)->function))};
  return {.object = std::move(object), .has_up = keywords.contains("up") && !keywords["up"].is_none()};
}

}  // namespace

void bind_constructors(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<PythonBuilder>(module, "Builder").def(nb::init<>());
  nb::class_<Parameter>(module, "Parameter")
      .def_prop_ro("name",
                   [](const Parameter& own) { return own.position == 0 ? keyword_for(own.name) : own.name; })
      .def_ro("help", &Parameter::help)
      .def_ro("position", &Parameter::position)
      .def_ro("type", &Parameter::type)
      .def_ro("words", &Parameter::words)
      .def_ro("default", &Parameter::fallback)
      .def_ro("is_required", &Parameter::is_required);
  nb::class_<Constructor>(module, "Constructor")
      .def_prop_ro("name", [](const Constructor& own) { return own.heading.name; })
      .def_prop_ro("help", [](const Constructor& own) { return own.heading.help; })
      .def_ro("result_type", &Constructor::result_type)
      .def_ro("parameters", &Constructor::parameters)
      .def("make", construct, "call"_a.none(), "builder"_a, "simplify"_a, "items"_a, "keywords"_a);
  module.def("constructors", all_constructors, nb::rv_policy::copy);
}

}  // namespace raywright::python
