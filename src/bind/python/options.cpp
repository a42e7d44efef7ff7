#include "bind/python/options.h"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "bind/cli/command_line.h"
#include "bind/cli/values.h"
#include "bind/python/values.h"
#include "io/part_choice.h"
#include "job/options.h"

namespace raywright::python {
namespace {

/// What they are for, which says which there are.
enum class Purpose : uint8_t { kLoad, kMeasure, kPicture, kFrames, kTurn };

void declare(Schema& schema, Purpose purpose, Options& options) {
  Request& request = options.request;
  if (purpose >= Purpose::kPicture) {
    for (const OptionSection& section : all_option_sections()) {
      if (section.title != kTurnOptions.title || purpose == Purpose::kTurn) section.declare(schema, request);
    }
  } else {
    kInputOptions.declare(schema, request);
  }
  if (purpose == Purpose::kPicture)
    schema.integer({"frame", "Of what moves, the frame to render, counting from 0"}, options.frame, 0,
                   kMaxFrames);
  if (purpose == Purpose::kMeasure) {
    declare_accuracy(schema, options.relative_error);
    declare_seed(schema, request);
  }
  declare_gathering(schema, request);
  declare_threads(schema, options.threads);
}

/// With the command line's spelling too, for each flag that it turns off.
std::vector<Parameter> parameters_for(Purpose purpose) {
  Schema schema;
  Options defaults;
  declare(schema, purpose, defaults);
  std::vector<Parameter> all;
  for (const Parameter& option : schema.parameters()) {
    all.push_back(option);
    if (option.fallback == "true")
      all.push_back({.name = "no-" + option.name, .help = help_of(option), .type = option.type});
  }
  return all;
}

class OptionReader {
 public:
  OptionReader(Purpose purpose, const nb::callable& simplify)
      : purpose_(purpose), values_(simplify), simplify_(simplify) {}

  Options read(const std::string& function, const nb::dict& keywords) {
    for (const auto [keyword, value] : keywords)
      take(function, keywords_.emplace_back(to_core(nb::str(keyword))), value);
    Schema schema([&](const Key& key) {
      const auto found = given_.find(key.name);
      return found != given_.end() ? found->second : Value(key.name);
    });
    declare(schema, purpose_, options_);
    options_.request.motion.turns = purpose_ == Purpose::kTurn;
    return options_;
  }

 private:
  void take(const std::string& function, const std::string& keyword, nb::handle given) {
    const auto option =
        std::ranges::find(parameters_, keyword, [](const Parameter& own) { return keyword_for(own.name); });
    if (option == parameters_.end()) {
      std::vector<std::string> known;
      known.reserve(parameters_.size());
      for (const Parameter& own : parameters_) known.push_back(keyword_for(own.name));
      refuse_keyword(function, keyword, known);
    }
    if (given.is_none()) return;
    const nb::object simple = simplify_(given);
    const Value value = values_.add(simple, keyword);
    if (const auto* camera = value.as<Shared<Camera>>(); camera != nullptr && keyword == "camera") {
      options_.request.studio.camera = **camera;
      options_.camera_lacks_up = !nb::cast<const Held&>(simple).has_up;
    } else if (option->name.starts_with("no-")) {
      given_[option->name.substr(3)] = literals_.emplace_back(Literal{!value.flag()}).value(keyword);
    } else if (option->type != "boolean" && value.type() == Value::Type::kText) {
      given_[option->name] =
          literals_.emplace_back(parsed(*option, keyword, std::string(value.text()))).value(keyword);
    } else if (option->type == "string" && value.type() == Value::Type::kNumber) {
      // Such as the number of a camera.
      given_[option->name] = literals_.emplace_back(Literal{value.shown()}).value(keyword);
    } else {
      given_[option->name] = value;
    }
  }

  static Literal parsed(const Parameter& option, const std::string& keyword, const std::string& text) {
    try {
      return parse_value(option, text);
    } catch (const UsageError& error) {
      throw Error(keyword, error.what());
    }
  }

  Purpose purpose_;
  std::vector<Parameter> parameters_ = parameters_for(purpose_);
  PythonValues values_;
  nb::callable simplify_;
  std::deque<std::string> keywords_;
  std::deque<Literal> literals_;
  std::map<std::string, Value, std::less<>> given_;
  Options options_;
};

}  // namespace

Scene Options::chosen_parts_of(const Held& held) const {
  return choose_parts(held.scene(), {.objects = request.load.objects, .hidden = request.load.hidden},
                      held.name());
}

void bind_options(nb::module_& module) {
  nb::enum_<Purpose>(module, "Purpose")
      .value("LOAD", Purpose::kLoad)
      .value("MEASURE", Purpose::kMeasure)
      .value("PICTURE", Purpose::kPicture)
      .value("FRAMES", Purpose::kFrames)
      .value("TURN", Purpose::kTurn);
  module.def("options_for", parameters_for);
  nb::class_<Options>(module, "Options")
      .def("__init__", [](Options* place, Purpose purpose, const std::string& function,
                          const nb::callable& simplify, const nb::dict& keywords) {
        new (place) Options(OptionReader(purpose, simplify).read(function, keywords));
      });
}

}  // namespace raywright::python
