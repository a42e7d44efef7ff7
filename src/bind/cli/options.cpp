#include "bind/cli/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/words.h"
#include "bind/cli/values.h"
#include "device/device.h"
#include "studio/lighting.h"
#include "studio/presets.h"

namespace raywright {
namespace {

using Text = const std::string&;

std::vector<std::string> with_more(std::vector<std::string> words, std::initializer_list<std::string> more) {
  words.insert(words.end(), more);
  return words;
}

Option repeatable(Option option) {
  option.accumulates = true;
  return option;
}

/// The names stand in the order of the enumeration, from `first`.
template <typename Enum, typename Target>
Option choice(std::string name, std::vector<std::string> names, std::string help, Target& target,
              Enum first) {
  std::string value = fmt::format("{}", fmt::join(names, "|"));
  return {std::move(name), std::move(value), std::move(help),
          [&target, first, names = std::move(names)](Text text) {
            target = static_cast<Enum>(static_cast<size_t>(first) + parse_choice(text, names));
          }};
}

Background parse_background(Text text) {
  if (equals_ignoring_case(text, "transparent")) return {Background::Kind::kTransparent};
  if (equals_ignoring_case(text, "environment")) return {Background::Kind::kEnvironment};
  return {Background::Kind::kColor, parse_color(text)};
}

ViewAngles parse_angles(Text text) {
  const std::vector<double> angles = parse_numbers(text, 2);
  return {angles[0], angles[1]};
}

OptionGroup output_options(Arguments& arguments) {
  const std::vector<std::string> formats{"png", "jpg", "webp", "exr", "pfm", "mp4", "webm", "gif"};
  return {
      "Output",
      {
          {"-o,--output",
           "FILE",
           "A picture, a video, frames such as f_####.png, a folder, or - for standard output",
           [&](Text text) { arguments.output = text; },
           {.extensions = with_more(formats, {"jpeg"})}},
          {"--format", fmt::format("{}", fmt::join(formats, "|")),
           "Of outputs that are named after their inputs, or of standard output",
           [&, formats](Text text) { arguments.extension = "." + formats[parse_choice(text, formats)]; }},
          {"--skip-existing", "", "Leave outputs that were made from the same files with the same options",
           [&](Text) { arguments.skips_existing = true; }},
          {"--resume", "", "Carry on from an interrupted run of the same command, or say why not",
           [&](Text) { arguments.resumes = true; }},
          {"--mpi", "", "Share the work among MPI ranks even where a script or a container starts each",
           [&](Text) { arguments.joins_ranks = true; }},
      }};
}

OptionGroup motion_options(Arguments& arguments) {
  MotionOptions& motion = arguments.request.motion;
  return {"Motion",
          {
              {"--frames", "N", "How many (default: an animation's own, else 120)",
               [&](Text text) { motion.frames = static_cast<int>(parse_integer(text, 1, kMaxFrames)); }},
              {"--fps", "N", "Frames a second (default: an animation's own, else 30)",
               [&](Text text) { motion.fps = parse_number(text, 0.001, 1000); }},
              {"--frame-range", "A:B", "Render only frames A to B, both included, counting from 0",
               [&](Text text) { arguments.frame_range = parse_frame_range(text); }},
              repeatable({"--through", "X,Y,Z", "A point of the camera's path; give two or more",
                          [&](Text text) { motion.through.push_back(parse_vector(text)); }}),
              repeatable({"--looking-at", "X,Y,Z",
                          "The path's target, or one for each point (default: the middle)",
                          [&](Text text) { motion.looking_at.push_back(parse_vector(text)); }}),
              {"--linear", "", "Go straight from point to point", [&](Text) { motion.linear = true; }},
              {"--explode", "", "Let the model fly apart", [&](Text) { motion.explodes = true; }},
              {"--pieces", "N|parts", "Explode into N fragments, or its own parts (default: those, else 40)",
               [&](Text text) {
                 motion.explodes = true;
                 motion.pieces =
                     text == "parts" ? 0 : static_cast<int>(parse_integer(text, 2, kMaxFragments));
               }},
              {"--spread", "FACTOR", "Explode this far, in model sizes (default: 1)",
               [&](Text text) {
                 motion.explodes = true;
                 motion.spread = parse_number(text, 0, 1000);
               }},
          }};
}

OptionGroup picture_options(Arguments& arguments) {
  Request& request = arguments.request;
  return {"Picture",
          {

              choice("--method", method_names(),
                     "How light is found (default: path, or whitted for a course scene)", request.method,
                     MethodKind::kPath),
              {"--size", "WxH", "In pixels (default: the scene's own, else 1280x720)",
               [&](Text text) { request.size = parse_size(text); }},
              {"--background",
               "COLOR",
               "A colour, 'transparent' or 'environment'; the shadow stays",
               [&](Text text) { request.background = parse_background(text); },
               {.words = with_more(color_names(), {"transparent", "environment"})}},
              {"--exposure", "EV", "Brighter or darker, in stops",
               [&](Text text) { request.exposure = parse_number(text, -kMaxExposure, kMaxExposure); }},
              choice("--pass", {"albedo", "normal", "depth"}, "Write that pass in place of the picture",
                     request.pass, Pass::kAlbedo),
          }};
}

OptionGroup studio_options(Request& request) {
  StudioOptions& studio = request.studio;
  return {
      "Studio",
      {
          {"--material",
           "NAME",
           fmt::format("{}", fmt::join(preset_names(), ", ")),
           [&](Text text) { studio.material = preset_names()[parse_choice(text, preset_names())]; },
           {.words = preset_names()}},
          {"--color",
           "COLOR",
           "The model's colour: a name, or sRGB such as '#e8641b'",
           [&](Text text) { studio.color = parse_color(text); },
           {.words = color_names()}},
          {"--view", "AZIMUTH,ELEVATION", "In degrees; 0,0 is the front, 90,0 the right and 0,90 the top",
           [&](Text text) { studio.view = parse_angles(text); }},
          choice("--up", {"x", "y", "z"}, "The model's upward axis (default: z for STL and 3MF, else y)",
                 studio.up, Axis::kX),
          {"--rotate", "X,Y,Z", "Turn the model about its own axes, in degrees",
           [&](Text text) { studio.rotation = parse_vector(text); }},
          {"--zoom", "FACTOR", "Above 1, closer in",
           [&](Text text) { studio.zoom = parse_number(text, kMinZoom, kMaxZoom); }},
          {"--target", "X,Y,Z", "Aim at this point, in the model's coordinates",
           [&](Text text) { studio.target = parse_vector(text); }},
          {"--orbit", "AZIMUTH,ELEVATION", "Carry the camera round what it looks at, by these degrees",
           [&](Text text) { studio.orbit = parse_angles(text); }},
          {"--pan", "X,Y,Z", "Move the camera by this much, in the model's coordinates",
           [&](Text text) { studio.pan = parse_vector(text); }},
          {"--lighting", fmt::format("{}", fmt::join(lighting_names(), "|")),
           "Built-in surroundings to light with",
           [&](Text text) { studio.lighting = lighting_names()[parse_choice(text, lighting_names())]; }},
          {"--environment",
           "FILE",
           "Light with a panorama: .hdr or .exr",
           [&](Text text) { request.environment = text; },
           {.extensions = {"hdr", "exr", "pfm"}}},
          {"--no-ground", "", "Leave out the ground and its shadow", [&](Text) { studio.ground = false; }},
      }};
}

Option seed_option(Request& request) {
  return {"--seed", "N", "Another seed gives other noise (default: 0)",
          [&](Text text) { request.seed = static_cast<uint32_t>(parse_integer(text, 0, UINT32_MAX)); }};
}

OptionGroup method_options(Arguments& arguments) {
  Request& request = arguments.request;
  return {
      "For one method",
      {
          {"--patches", "N", "radiosity: make about this many patches more than there are triangles",
           [&](Text text) { request.patches = static_cast<size_t>(parse_integer(text, 1, kMaxPatches)); }},
          {"--show-patches", "", "radiosity: draw their edges", [&](Text) { request.shows_patches = true; }},
          {"--export-patches",
           "FILE.ply",
           "radiosity: also write them, with their light as vertex colours",
           [&](Text text) { arguments.patches_output = text; },
           {.extensions = {"ply"}}},
          {"--hidden-lines", "", "wireframe: also show the lines behind surfaces, more faintly",
           [&](Text) { request.hidden_lines = true; }},
      }};
}

OptionGroup effort_options(Request& request) {
  return {
      "Effort",
      {
          choice("--quality", {"draft", "good", "final"},
                 "Sets what the options below leave open (default: good)", request.quality, Quality::kDraft),
          {"--spp", "N", "Samples for every pixel",
           [&](Text text) { request.samples = static_cast<int>(parse_integer(text, 1, kMaxSamples)); }},
          {"--time", "SECONDS", "Sample for about this long",
           [&](Text text) { request.seconds = parse_number(text, 0.001, kMaxSeconds); }},
          {"--bounces", "N", "Scatter light at most this often; 1 is direct light only",
           [&](Text text) { request.bounces = static_cast<int>(parse_integer(text, 0, kMaxBounces)); }},
          {"--raw", "", "The plain estimate: box filter, no denoising, no bias",
           [&](Text) { request.raw = true; }},
          {"--no-denoise", "", "Leave the noise in, and take more samples",
           [&](Text) { request.denoises = false; }},
          {"--subdivision-memory", "MIB", "Keep this much of diced subdivision surfaces (default: 1024)",
           [&](Text text) {
             request.patch_cap = static_cast<size_t>(parse_integer(text, 1, kMaxPatchCap >> 20)) << 20;
           }},
          seed_option(request),
          {"--device", "cpu|cuda",
           "cuda is for NVIDIA GPUs; it compiles and is tested on the host, but has not been run on a GPU",
           [&](Text text) {
             request.device = parse_choice(text, {"cpu", "cuda"}) == 1 ? cuda_device : nullptr;
           }},
      }};
}

}  // namespace

OptionGroup input_options(Arguments& arguments) {
  Request& request = arguments.request;
  return {
      "Input and resources",
      {
          {"INPUT",
           "FILE",
           "A model (STL, OBJ, PLY, 3MF or glTF) or a Lua scene",
           [&](Text text) { request.input = arguments.inputs.emplace_back(text); },
           {.extensions = with_more(model_extensions(), {"lua"})}},
          {"--plate", "N", "Which plate of a slicer project (default: the first)",
           [&](Text text) { request.load.plate = static_cast<int>(parse_integer(text, 1, kMaxPlate)); }},
          repeatable({"--object", "NAME", "Only this part of a model, as `info` names it; may be repeated",
                      [&](Text text) { request.load.objects.push_back(text); }}),
          repeatable({"--allow-read", "FOLDER",
                      "Let the input read the files that it names from this folder too",
                      [&](Text text) { request.load.readable_folders.emplace_back(text); }}),
          {"--camera", "NAME", "Look through one of a glTF file's cameras: a name, or a number from 1",
           [&](Text text) { request.load.camera = text; }},
          {"--animation",
           "NAME",
           "Of a glTF file: a name, a number from 1, or 'none' for the rest pose",
           [&](Text text) { request.load.animation = text; },
           {.words = {"none"}}},
          {"--script-seconds", "N", "How long a Lua scene may run (default: 30)",
           [&](Text text) { request.load.script_seconds = parse_number(text, 0.001, kMaxScriptSeconds); }},
          choice("--dialect", {"old", "new"}, "Of a course scene (default: told from what it uses)",
                 request.load.dialect, Dialect::kOld),
          {"--threads", "N", "Use this many threads (default: one for each core)",
           [&](Text text) { arguments.threads = static_cast<int>(parse_integer(text, 1, kMaxThreads)); }},
      }};
}

OptionGroup turn_options(MotionOptions& motion) {
  return {"Turn",
          {
              {"--axis", "x|y|z|X,Y,Z", "Turn anticlockwise about this (default: what is up)",
               [&](Text text) { motion.axis = parse_axis(text); }},
              {"--center", "X,Y,Z", "A point on the axis (default: the middle, or the camera's target)",
               [&](Text text) { motion.center = parse_vector(text); }},
          }};
}

OptionGroup measure_options(Arguments& arguments) {
  return {"Effort",
          {{"--error", "SHARE", "Aim for this standard error, as a share of the volume (default: 0.0002)",
            [&](Text text) { arguments.relative_error = parse_number(text, 1e-6, 1); }},
           seed_option(arguments.request)}};
}

std::vector<OptionGroup> render_options(Arguments& arguments, std::vector<OptionGroup> groups) {
  constexpr std::array<std::string_view, 5> kNoBearing{"--threads", "--allow-read", "--script-seconds",
                                                       "--subdivision-memory", "--export-patches"};
  groups.insert(groups.end(), {picture_options(arguments), studio_options(arguments.request),
                               effort_options(arguments.request), motion_options(arguments),
                               method_options(arguments), input_options(arguments)});
  for (OptionGroup& group : groups) {
    for (Option& option : group.options) {
      if (option.names == "INPUT") option.names += "...";
      if (option.is_positional() || std::ranges::count(kNoBearing, option.names) > 0) continue;
      option.take = [&arguments, name = option.names, take = option.take](Text text) {
        take(text);
        arguments.options.push_back(text.empty() ? name : fmt::format("{} {}", name, text));
      };
    }
  }
  groups.insert(groups.begin(), output_options(arguments));
  return groups;
}

std::vector<OptionGroup> view_options(Arguments& arguments) {
  std::vector<OptionGroup> groups{picture_options(arguments), studio_options(arguments.request),
                                  effort_options(arguments.request), method_options(arguments),
                                  input_options(arguments)};
  for (OptionGroup& group : groups) {
    std::erase_if(group.options, [](const Option& option) {
      return option.names == "--export-patches" || option.names == "--device";
    });
    for (Option& option : group.options) {
      if (option.is_positional()) continue;
      if (option.names == "--environment") option.accumulates = true;
      option.take = [&arguments, declared = option](Text text) {
        declared.take(text);
        arguments.given.push_back(
            {declared.names, declared.value.empty() ? std::nullopt : std::optional(text)});
      };
    }
  }
  groups.insert(
      groups.begin(),
      {"Viewer",
       {{"--port", "N", "Listen on this port of 127.0.0.1 (default: any that is free)",
         [&](Text text) { arguments.port = static_cast<int>(parse_integer(text, 0, UINT16_MAX)); }},
        {"--no-open", "", "Only print the page's address", [&](Text) { arguments.opens_browser = false; }}}});
  return groups;
}

OptionGroup thumbnail_options(Arguments& arguments) {
  return {"Thumbnail",
          {{"INPUT",
            "FILE",
            "A model, told by its first bytes if its extension says nothing",
            [&](Text text) { arguments.request.input = text; },
            {.extensions = model_extensions()}},
           {"OUTPUT",
            "FILE",
            "Gets a PNG, whatever its name; if it exists, it must be empty or a PNG",
            [&](Text text) { arguments.output = text; },
            {.extensions = {"png"}}},
           {"--size", "N", "Pixels a side (default: 256)", [&](Text text) {
              const auto side = static_cast<int>(parse_integer(text, 1, kMaxSide));
              arguments.request.size = {side, side};
            }}}};
}

OptionGroup json_options(Arguments& arguments) {
  return {"Output", {{"--json", "", "Print one JSON object", [&](Text) { arguments.json = true; }}}};
}

OptionGroup generate_options(Arguments& arguments) {
  return {
      "Positionals",
      {choice("KIND", {"man", "bash", "zsh"}, "man, bash or zsh", arguments.document, Document::kManPage)}};
}

std::vector<std::string> method_names() {
  return {"path", "light", "photon", "radiosity", "whitted", "raycast", "zbuffer", "scanline", "wireframe"};
}

Request request_with(const Choices& choices) {
  Arguments arguments;
  const std::vector<OptionGroup> groups = render_options(arguments, {});
  for (const Choice& choice : choices) {
    for (const OptionGroup& group : groups) {
      const auto option = std::ranges::find(group.options, choice.option, &Option::names);
      if (option != group.options.end()) option->take(choice.value.value_or(""));
    }
  }
  return arguments.request;
}

}  // namespace raywright
