#include "bind/viewer/controls.h"

#include <fmt/format.h>

#include <charconv>
#include <nlohmann/json.hpp>

#include "base/words.h"
#include "image/levels.h"
#include "job/option_values.h"
#include "material/presets.h"

namespace raywright {
namespace {

using nlohmann::json;

/// Each is the option of the same name.
constexpr std::array kPlainControls{"method",     "quality",  "size",  "material", "color",
                                    "background", "exposure", "orbit", "pan",      "zoom",
                                    "finish",     "section",  "view"};
/// Likewise, but each is "on" or empty.
constexpr std::array kSwitches{"edges", "ortho"};
/// Likewise, but each has a line for every time that the option is given.
constexpr std::array kLists{"hide", "part"};

/// From 0 to `end`, which is left out.
size_t number_below(size_t end, const std::string& text) {
  size_t number = 0;
  const auto [last, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || last != text.data() + text.size() || number >= end)
    throw Error(quote(text) + " is not on offer");
  return number;
}

/// A file's name need not be UTF-8.
std::string text_of(const json& value) {
  return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

json list_of(Vec3d vector) {
  return {vector.x, vector.y, vector.z};
}

}  // namespace

Controls::Controls(std::filesystem::path input, const Choices& given, std::vector<std::string> methods,
                   ChoiceReader read)
    : input_(std::move(input)), methods_(std::move(methods)), read_(std::move(read)) {
  for (const auto& [option, value] : given) {
    if (option == "--environment") environment_maps_.push_back(*value);
  }
}

void Controls::apply(const std::multimap<std::string, std::string>& changes, ViewRequest& order) const {
  for (const auto& [control, value] : changes) {
    if (control == "frame") {
      order.frame = static_cast<int>(number_below(kMaxFrames, value));
    } else if (control == "environment") {
      choose_environment(value, order.choices);
    } else if (std::ranges::count(kPlainControls, control) > 0) {
      set_choice(order.choices, "--" + control, value);
    } else if (std::ranges::count(kSwitches, control) > 0) {
      set_choice(order.choices, "--" + control, "");
      if (!value.empty()) order.choices.push_back({"--" + control, std::nullopt});
    } else if (std::ranges::count(kLists, control) > 0) {
      set_choice(order.choices, "--" + control, "");
      for (const std::string& line : split(value, '\n')) order.choices.push_back({"--" + control, line});
    } else {
      throw Error("there is no control " + quote(control));
    }
  }
  const Request request = read_(order.choices);
  check_consistent(request);
  settings_for(request, Scene{});
}

/// A lighting goes by its name, and an environment map by its number.
void Controls::choose_environment(const std::string& value, Choices& choices) const {
  const bool built_in = value.empty() || std::ranges::count(surroundings_names(), value) > 0;
  set_choice(choices, "--sun", "");
  set_choice(choices, "--lighting", built_in ? value : "");
  set_choice(choices, "--environment",
             built_in ? "" : environment_maps_[number_below(environment_maps_.size(), value)]);
}

std::string Controls::chosen_environment(const Choices& choices) const {
  const auto environment_map = std::ranges::find(environment_maps_, value_of(choices, "--environment"));
  return environment_map != environment_maps_.end()
             ? std::to_string(environment_map - environment_maps_.begin())
             : value_of(choices, "--lighting");
}

/// A # would make it a pattern of frames.
std::string Controls::picture_name() const {
  std::string name = without_extension(input_.filename()).string() + "-view.png";
  std::ranges::replace(name, '#', '_');
  return name;
}

std::string Controls::command_for(const ViewState& state) const {
  const SceneFacts facts = state.view_picture ? state.view_picture->facts : SceneFacts{};
  Choices choices = state.order.choices;
  set_choice(choices, "--environment", value_of(choices, "--environment"));
  if (value_of(choices, "--method") != "radiosity") {
    std::erase_if(choices, [](const Choice& choice) { return choice.option.ends_with("patches"); });
  }
  if (facts.frames > 0)
    set_choice(choices, "--frame-range", std::to_string(std::min(state.order.frame, facts.frames - 1)));
  const std::string name = picture_name();
  set_choice(choices, "-o",
             (name.starts_with('-') ? "./" : "") +
                 (facts.pictures > 1 ? name.substr(0, name.rfind('.')) + "/" : name));
  return render_command(input_, std::move(choices));
}

std::string Controls::describe_menus() const {
  json environment_maps = json::array();
  for (const std::string& path : environment_maps_)
    environment_maps.push_back(std::filesystem::path(path).filename().string());
  return text_of({{"name", input_.filename().string()},
                  {"pictureName", picture_name()},
                  {"methods", methods_},
                  {"materials", preset_names()},
                  {"lightings", surroundings_names()},
                  {"views", view_names()},
                  {"panoramas", environment_maps}});
}

std::string Controls::describe(const ViewState& state) const {
  const Choices& choices = state.order.choices;
  json controls{{"frame", std::to_string(state.order.frame)}, {"environment", chosen_environment(choices)}};
  for (const std::string control : kPlainControls) controls[control] = value_of(choices, "--" + control);
  for (const std::string control : kSwitches)
    controls[control] = std::ranges::count(choices, "--" + control, &Choice::option) > 0 ? "on" : "";
  for (const std::string control : kLists) {
    std::string lines;
    for (const auto& [option, value] : choices) lines += option == "--" + control ? *value + '\n' : "";
    controls[control] = lines;
  }
  // The page knows colours only by their numbers.
  if (const std::optional<Color> color = read_(choices).studio.look.color)
    controls["color"] = hex_code(*color);
  json all{{"revision", state.revision},  {"order", state.order.number},
           {"controls", controls},        {"command", command_for(state)},
           {"reading", state.is_reading}, {"finished", state.is_finished()},
           {"progress", state.progress},  {"error", state.error},
           {"warnings", state.warnings},  {"picture", nullptr},
           {"painting", state.has_worker}};
  if (state.view_picture) {
    const SceneFacts& facts = state.view_picture->facts;
    all["picture"] = {{"number", state.paintings},
                      {"order", state.view_picture->order},
                      {"finished", state.view_picture->finished},
                      {"width", facts.size.width},
                      {"height", facts.size.height},
                      {"frames", facts.frames},
                      {"fps", facts.fps},
                      {"parts", state.view_picture->parts},
                      {"right", list_of(facts.orbit_frame.right)},
                      {"up", list_of(facts.orbit_frame.up)},
                      {"elevation", facts.orbit_frame.elevation}};
  }
  return text_of(all);
}

}  // namespace raywright
