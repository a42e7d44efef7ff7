#include "job/options.h"

#include <fmt/format.h>

#include <cctype>
#include <map>

#include "base/words.h"
#include "device/device.h"
#include "job/option_values.h"
#include "material/presets.h"
#include "scene/animation.h"

namespace raywright {
namespace {

template <typename Field>
void declare_angles(Schema& schema, const Key& key, Field& field) {
  if (const Value value = schema.value(key, "Angles")) field = read_angles(value);
}

/// `take` sees each item. On a command line, commas may also stand between them.
void declare_words(Schema& schema, const Key& key, const Schema::Words& words,
                   const std::function<void(const Value&)>& take) {
  const Value list = schema.value(key, "string[]", words);
  if (!list) return;
  list.each([&](const Value& item) {
    if (item.type() != Value::Type::kText) return take(item);
    for (const std::string& word : split(std::string(item.text()) + ',', ',')) take(Literal{word}.value(""));
  });
}

template <typename T, typename Read>
void declare_list(Schema& schema, const Key& key, std::string_view type, std::vector<T>& list, Read read) {
  if (const Value value = schema.value(key, type))
    value.each([&](const Value& item) { list.emplace_back((item.*read)()); });
}

void declare_picture(Schema& schema, Request& request) {
  schema.choice(
      {"method", "How light is found (default: path, or whitted for a course scene)"}, request.method,
      {"path", "light", "photon", "radiosity", "whitted", "raycast", "zbuffer", "scanline", "wireframe"});
  schema.size({"size", "In pixels (default: the scene's own, else 1280x720)"}, request.size);
  if (const Value value =
          schema.value({"background", "A colour, 'transparent' or 'environment'; the shadow stays"}, "Color",
                       {"environment", "transparent"})) {
    using enum Background::Kind;
    request.background = value.is_word("transparent")   ? Background{kTransparent}
                         : value.is_word("environment") ? Background{kEnvironment}
                                                        : Background{kColor, value.color(kZeroToOne)};
  }
  schema.number({"exposure", "Brighter or darker, in stops", 0, "EV"}, request.exposure, {-64, 64});
  declare_words(
      schema, {"pass", fmt::format("What to write; any of {}", fmt::join(pass_names(), ", ")), 0, "A,B,..."},
      pass_names(), [&](const Value& word) {
        const Pass pass =
            word.is_word("picture") ? Pass::kPicture : static_cast<Pass>(word.choice(pass_names()));
        if (std::ranges::count(request.wanted_passes, pass) == 0) request.wanted_passes.push_back(pass);
      });
  schema.flag({"edges", "Draw lines on outlines, creases, and the borders of parts and CAD faces"},
              request.draws_edges);
}

void declare_studio(Schema& schema, Request& request) {
  StudioOptions& studio = request.studio;
  schema.choice({"material", fmt::format("{}", fmt::join(preset_names(), ", ")), 0, "NAME"},
                studio.look.material, preset_names());
  schema.color({"color", "The model's colour: a name, or sRGB such as '#e8641b'"}, studio.look.color,
               kZeroToOne);
  if (const Value view = schema.value({"view",
                                       fmt::format("{}; or degrees, where 90,0 is the right and 0,90 the top",
                                                   fmt::join(view_names(), ", ")),
                                       0, "NAME|AZIMUTH,ELEVATION"},
                                      "Angles", view_names()))
    studio.view = read_view(view);
  declare_words(schema, {"views", "A sheet of these named views, at one scale", 0, "A,B,..."}, view_names(),
                [&](const Value& view) {
                  if (request.views.size() == kMostSheetViews)
                    view.fail(fmt::format("is past the limit of {} views", kMostSheetViews));
                  request.views.push_back(read_view(view));
                });
  schema.flag({"ortho", "With no perspective"}, studio.lens.is_orthographic);
  schema.number({"fov", "The camera's vertical angle", 0, "DEGREES"}, studio.lens.fov, {0.1, 170});
  schema.vector({"from", "Put the camera here, in the model's coordinates"}, studio.from);
  schema.number({"aperture", "Depth of field, as an f-number: 2 blurs much, and 16 little", 0, "F"},
                studio.f_number, {0.1, 1000});
  schema.choice({"up", "The model's upward axis (default: z for STL, 3MF and STEP, else y)"}, studio.up,
                {"x", "y", "z"});
  schema.vector({"rotate", "Turn the model about its own axes, in degrees"}, studio.rotation);
  schema.number({"zoom", "Above 1, closer in", 0, "FACTOR"}, studio.zoom, {0.01, 1e4});
  schema.vector({"target", "Aim at this point, in the model's coordinates"}, studio.target);
  declare_angles(schema, {"orbit", "Carry the camera round what it looks at, by these degrees"},
                 studio.orbit);
  schema.vector({"pan", "Move the camera by this much, in the model's coordinates"}, studio.pan);
  if (const Value name =
          schema.value({"lighting", "Built-in surroundings to light with"}, "", surroundings_names())) {
    const std::string own = surroundings_names()[name.choice(surroundings_names())];
    request.has_sky = own == "sky";
    if (!request.has_sky) studio.lighting = own;
  }
  if (const Value sun =
          schema.value({"sun", "Light with a physical sky, whose sun stands there"}, "Angles")) {
    request.sun = read_angles(sun);
    if (request.sun->elevation < 0 || request.sun->elevation > 90)
      sun.fail("must have an elevation from 0 to 90");
  }
  schema.file({"environment", "Light with a panorama: .hdr or .exr"}, request.environment,
              {"hdr", "exr", "pfm"});
  schema.number(
      {"environment-rotate", "Turn the surroundings anticlockwise, as seen from above", 0, "DEGREES"},
      studio.environment_rotation);
  schema.flag({"ground", "The ground and its shadow"}, studio.ground);
  if (const Value look =
          schema.value({"floor", "A floor that shows: a material, a colour or both", 0, "MATERIAL"}, "string",
                       preset_names()))
    studio.floor = parse_look(std::string(look.text()));
}

void declare_parts(Schema& schema, Request& request) {
  ModelEdits& edits = request.studio.edits;
  if (const Value parts = schema.value(
          {"part", "A material, a colour or both for those parts, as in 'lid*=glass'; may be repeated", 0,
           "PATTERN=LOOK"},
          "string[]"))
    parts.each([&](const Value& part) { edits.parts.push_back(read_part_look(part)); });
  schema.choice({"finish", "Change every surface, and keep its colours"}, edits.finish.kind,
                {"matte", "satin", "gloss", "silk"});
  schema.number({"roughness", "Likewise, from 0 for a polish to 1", 0, "R"}, edits.finish.roughness,
                kZeroToOne);
  schema.number({"layers", "Show the lines of a 3D print, in the model's units", 0, "HEIGHT"},
                edits.layer_height, {1 / kMaxCoordinate, kMaxCoordinate, "a positive number"});
  if (const Value section = schema.value(
          {"section", "Cut away what is above that value (default: the middle); with -x, what is below", 0,
           "AXIS[=VALUE]"},
          "string", {"x", "y", "z"}))
    edits.section = read_section(section);
}

void declare_effort(Schema& schema, Request& request) {
  constexpr int kMebibyteBits = 20;
  schema.choice({"quality", "Sets what the options below leave open"}, request.quality,
                {"draft", "good", "final"});
  schema.integer({"spp", "Samples for every pixel"}, request.samples, 1, kMaxSamples);
  schema.number({"time", "Sample for about this long", 0, "SECONDS"}, request.seconds, {0.001, 1e8});
  schema.integer({"bounces", "Scatter light at most this often at surfaces; 1 is direct light only"},
                 request.bounces, 0, 4096);
  schema.flag({"raw", "The plain estimate: box filter, no denoising, no bias"}, request.raw);
  schema.flag({"denoise", "The denoiser, in whose place more samples are taken"}, request.denoises);
  schema.choice(
      {"decoupled",
       "Share paths among pixels and frames, in place of the denoiser: faster, but softer in reflections"},
      request.decoupled, {"auto", "on", "off"});
  size_t mebibytes = request.patch_cap >> kMebibyteBits;
  schema.integer({"subdivision-memory", "Keep this much of diced subdivision surfaces", 0, "MIB"}, mebibytes,
                 1, kMaxPatchCap >> kMebibyteBits);
  request.patch_cap = mebibytes << kMebibyteBits;
  declare_seed(schema, request);
  std::optional<std::string> device;
  schema.choice({"device", "cuda renders on an NVIDIA GPU"}, device, {"cpu", "cuda"});
  if (device) request.device = device == "cuda" ? cuda_device : nullptr;
}

void declare_motion(Schema& schema, Request& request) {
  MotionOptions& motion = request.motion;
  schema.integer({"frames", "How many (default: an animation's own, else 120)"}, motion.frames, 1,
                 kMaxFrames);
  schema.number({"fps", "Frames a second (default: an animation's own, else 30)"}, motion.fps, kFrameRate);
  schema.number(
      {"shutter", "Blur what moves, over this share of each frame's time; a film camera has 0.5", 0, "SHARE"},
      motion.shutter, kZeroToOne);
  declare_list(schema, {"through", "A point of the camera's path; give two or more"}, "Vector[]",
               motion.through, &Value::vector);
  declare_list(schema, {"looking-at", "The path's target, or one for each point (default: the middle)"},
               "Vector[]", motion.looking_at, &Value::vector);
  schema.flag({"linear", "Go straight from point to point"}, motion.linear);
  schema.flag({"explode", "Let the model fly apart"}, motion.explodes);
  if (const Value pieces = schema.value(
          {"pieces", "Explode into N fragments, or its own parts (default: those, else 40)", 0, "N|parts"},
          "integer", {"parts"})) {
    motion.explodes = true;
    motion.pieces = pieces.is_word("parts") ? 0 : static_cast<int>(pieces.integer(2, kMaxFragments));
  }
  if (const Value spread = schema.value({"spread", "Explode this far, in model sizes", 0, "FACTOR"}, "number",
                                        {}, fmt::to_string(motion.spread))) {
    motion.explodes = true;
    motion.spread = spread.number({0, 1000});
  }
}

void declare_turn(Schema& schema, Request& request) {
  const Schema::Words& axes = axis_names();
  if (const Value axis =
          schema.value({"axis", "Turn anticlockwise about this (default: what is up)", 0, "x|y|z|X,Y,Z"},
                       "Vector", axes)) {
    request.motion.axis =
        axis.type() == Value::Type::kText ? axis_direction(axis.choice(axes)) : axis.direction();
  }
  schema.vector({"center", "A point on the axis (default: the middle, or the camera's target)"},
                request.motion.center);
}

void declare_method(Schema& schema, Request& request) {
  schema.integer({"patches", "radiosity: make about this many patches more than there are triangles"},
                 request.patches, 1, 16'000'000);
  schema.flag({"show-patches", "radiosity: draw their edges"}, request.shows_patches);
  schema.flag({"hidden-lines", "wireframe: also show the lines behind surfaces, more faintly"},
              request.hidden_lines);
}

void declare_input(Schema& schema, Request& request) {
  LoadOptions& load = request.load;
  schema.integer({"plate", "Which plate of a slicer project (default: the first)"}, load.plate, 1, kMaxPlate);
  declare_list(
      schema,
      {"object", "Only these parts: a name that `info` lists, with * and ?; may be repeated", 0, "PATTERN"},
      "string[]", load.objects, &Value::text);
  declare_list(schema, {"hide", "Leave these parts out; may be repeated", 0, "PATTERN"}, "string[]",
               load.hidden, &Value::text);
  declare_list(schema,
               {"allow-read", "Let the input read the files that it names from this folder too", 0, "FOLDER"},
               "string[]", load.readable_folders, &Value::text);
  schema.text({"camera", "Look through one of a glTF file's cameras: a name, or a number from 1", 0, "NAME"},
              load.camera);
  if (const Value name = schema.value(
          {"animation", "Of a glTF file: a name, a number from 1, or 'none' for the rest pose", 0, "NAME"},
          "string", {"none"}))
    load.animation = name.text();
  schema.text({"variant", "One of a glTF file's material variants: a name, or a number from 1", 0, "NAME"},
              load.variant);
  if (const Value settings =
          schema.value({"set", "For a Lua scene's rw.params; may be repeated", 0, "NAME=VALUE"}, "string[]"))
    settings.each([&](const Value& setting) { add_parameter(setting, load.parameters); });
  schema.number({"script-seconds", "How long a Lua scene may run"}, load.script_seconds,
                {0.001, kMaxScriptSeconds});
  schema.choice({"dialect", "Of a course scene (default: told from what it uses)"}, load.dialect,
                {"old", "new"});
}

bool turns_off(const Parameter& option) {
  return option.fallback == "true";
}

}  // namespace

constexpr OptionSection kPictureOptions{"Picture", declare_picture};
constexpr OptionSection kStudioOptions{"Studio", declare_studio};
constexpr OptionSection kPartOptions{"Parts and surfaces", declare_parts};
constexpr OptionSection kEffortOptions{"Effort", declare_effort};
constexpr OptionSection kMotionOptions{"Motion", declare_motion};
constexpr OptionSection kTurnOptions{"Turn", declare_turn};
constexpr OptionSection kMethodOptions{"For one method", declare_method};
constexpr OptionSection kInputOptions{"Input and resources", declare_input};

std::span<const OptionSection> all_option_sections() {
  static constexpr std::array kAll{kPictureOptions, kStudioOptions, kPartOptions,   kEffortOptions,
                                   kMotionOptions,  kTurnOptions,   kMethodOptions, kInputOptions};
  return kAll;
}

void declare_gathering(Schema& schema, Request& request) {
  const auto declare = [&](const Key& key, Gathering how) {
    bool is_given = false;
    schema.flag(key, is_given);
    if (is_given && request.gathering.value_or(how) != how)
      throw Error("--combine and --arrange cannot both be given");
    if (is_given) request.gathering = how;
  };
  declare({"combine", "All inputs in one picture, each where its file puts it, and a part named after that"},
          Gathering::kCombined);
  declare({"arrange", "The same, but side by side on the ground"}, Gathering::kArranged);
}

void declare_seed(Schema& schema, Request& request) {
  schema.integer({"seed", "Another seed gives other noise"}, request.seed, 0, UINT32_MAX);
}

void declare_accuracy(Schema& schema, double& relative_error) {
  schema.number({"error", "Aim for this standard error, as a share of the volume", 0, "SHARE"},
                relative_error, {1e-6, 1});
}

void declare_threads(Schema& schema, int& threads) {
  if (const Value count = schema.value(
          {"threads", "Use this many threads (default: one for each core, within any CPU quota)"}, "integer"))
    threads = static_cast<int>(count.integer(1, kMaxThreads));
}

void set_option(Request& request, std::string_view name, const Literal& value, std::string_view shown_as) {
  bool is_known = false;
  Schema schema([&](const Key& key) {
    is_known = is_known || key.name == name;
    return key.name == name ? value.value(shown_as) : Value();
  });
  for (const OptionSection& section : all_option_sections()) section.declare(schema, request);
  if (!is_known) throw Error(fmt::format("there is no option '{}'", name));
}

std::vector<std::string> words_of_option(std::string_view name) {
  Schema schema;
  Request defaults;
  for (const OptionSection& section : all_option_sections()) section.declare(schema, defaults);
  return std::ranges::find(schema.parameters(), name, &Parameter::name)->words;
}

std::string spelling_of(const Parameter& option) {
  if (option.position != 0 || option.name.starts_with('-')) return option.name;
  return (turns_off(option) ? "--no-" : "--") + option.name;
}

std::string placeholder_of(const Parameter& option) {
  static const std::map<std::string_view, std::string_view> kByType{
      {"boolean", ""},     {"integer", "N"}, {"number", "N"},
      {"string", "TEXT"},  {"File", "FILE"}, {"Color", "COLOR"},
      {"Vector", "X,Y,Z"}, {"Size", "WxH"},  {"Angles", "AZIMUTH,ELEVATION"}};
  if (!option.placeholder.empty()) return option.placeholder;
  if (option.type.empty()) return fmt::format("{}", fmt::join(option.words, "|"));
  return std::string(kByType.at(option.type.substr(0, option.type.find('['))));
}

std::string help_of(const Parameter& option) {
  if (turns_off(option))
    return fmt::format("Without {:c}{}", std::tolower(option.help[0]), option.help.substr(1));
  std::string fallback = option.fallback;
  std::erase_if(fallback, [](char c) { return c == '"' || c == '{' || c == '}'; });
  return fallback.empty() || fallback == "false" ? option.help
                                                 : fmt::format("{} (default: {})", option.help, fallback);
}

}  // namespace raywright
