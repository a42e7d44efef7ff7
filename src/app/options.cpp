#include "app/options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/values.h"
#include "load/text.h"
#include "studio/presets.h"

namespace raywright {
namespace {

using Text = const std::string&;

constexpr int kMaxThreads = 4096;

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

OptionGroup input_options(Arguments& arguments) {
  Request& request = arguments.request;
  return {"Input and resources",
          {
              {"INPUT", "FILE", "A model (STL, OBJ, PLY, 3MF or glTF) or a Lua scene",
               [&](Text text) { request.input = text; }},
              {"--plate", "N", "Which plate of a slicer project (default: the first)",
               [&](Text text) { request.load.plate = static_cast<int>(parse_integer(text, 1, 1'000'000)); }},
              {"--object", "NAME", "Only this part of a model, as `info` names it; may be repeated",
               [&](Text text) { request.load.objects.push_back(text); }},
              {"--allow-read", "FOLDER", "Let the input read the files that it names from this folder too",
               [&](Text text) { request.load.readable_folders.emplace_back(text); }},
              {"--camera", "NAME", "Look through one of a glTF file's cameras: a name, or a number from 1",
               [&](Text text) { request.load.camera = text; }},
              {"--animation", "NAME", "Of a glTF file: a name, a number from 1, or 'none' for the rest pose",
               [&](Text text) { request.load.animation = text; }},
              {"--script-seconds", "N", "How long a Lua scene may run (default: 30)",
               [&](Text text) { request.load.script_seconds = parse_number(text, 0.001, 1e6); }},
              choice("--dialect", {"old", "new"}, "Of a course scene (default: told from what it uses)",
                     request.load.dialect, Dialect::kOld),
              {"--threads", "N", "Use this many threads (default: one for each core)",
               [&](Text text) { arguments.threads = static_cast<int>(parse_integer(text, 1, kMaxThreads)); }},
          }};
}

OptionGroup picture_options(Arguments& arguments) {
  Request& request = arguments.request;
  return {"Picture",
          {
              {"-o,--output", "FILE", ".png, .jpg, .webp, .exr or .pfm; a folder; or - for standard output",
               [&](Text text) { arguments.output = text; }},
              choice("--method",
                     {"path", "light", "photon", "radiosity", "whitted", "raycast", "zbuffer", "scanline",
                      "wireframe"},
                     "How light is found (default: path, or whitted for a course scene)", request.method,
                     MethodKind::kPath),
              {"--size", "WxH", "In pixels (default: the scene's own, else 1280x720)",
               [&](Text text) { request.size = parse_size(text); }},
              {"--background", "COLOR", "A colour, 'transparent' or 'environment'; the shadow stays",
               [&](Text text) { request.background = parse_background(text); }},
              {"--exposure", "EV", "Brighter or darker, in stops",
               [&](Text text) { request.exposure = parse_number(text, -64, 64); }},
              choice("--pass", {"albedo", "normal", "depth"}, "Write that pass in place of the picture",
                     request.pass, Pass::kAlbedo),
          }};
}

OptionGroup studio_options(Request& request) {
  StudioOptions& studio = request.studio;
  return {
      "Studio",
      {
          {"--material", "NAME", fmt::format("{}", fmt::join(preset_names(), ", ")),
           [&](Text text) { studio.material = preset_names()[parse_choice(text, preset_names())]; }},
          {"--color", "COLOR", "The model's colour: a name, or sRGB such as '#e8641b'",
           [&](Text text) { studio.color = parse_color(text); }},
          {"--view", "AZIMUTH,ELEVATION", "In degrees; 0,0 is the front, 90,0 the right and 0,90 the top",
           [&](Text text) {
             const std::vector<double> angles = parse_numbers(text, 2);
             studio.view = {angles[0], angles[1]};
           }},
          choice("--up", {"x", "y", "z"}, "The model's upward axis (default: z for STL and 3MF, else y)",
                 studio.up, Axis::kX),
          {"--rotate", "X,Y,Z", "Turn the model about its own axes, in degrees",
           [&](Text text) { studio.rotation = parse_vector(text); }},
          {"--zoom", "FACTOR", "Above 1, closer in",
           [&](Text text) { studio.zoom = parse_number(text, 0.01, 1e4); }},
          {"--target", "X,Y,Z", "Aim at this point, in the model's coordinates",
           [&](Text text) { studio.target = parse_vector(text); }},
          {"--environment", "FILE", "Light with a panorama: .hdr or .exr",
           [&](Text text) { request.environment = text; }},
          {"--no-ground", "", "Leave out the ground and its shadow", [&](Text) { studio.ground = false; }},
      }};
}

Option seed_option(Request& request) {
  return {"--seed", "N", "Another seed gives other noise (default: 0)",
          [&](Text text) { request.seed = static_cast<uint32_t>(parse_integer(text, 0, UINT32_MAX)); }};
}

OptionGroup measure_options(Arguments& arguments) {
  return {"Effort",
          {{"--error", "SHARE", "Aim for this standard error, as a share of the volume (default: 0.0002)",
            [&](Text text) { arguments.relative_error = parse_number(text, 1e-6, 1); }},
           seed_option(arguments.request)}};
}

OptionGroup method_options(Arguments& arguments) {
  Request& request = arguments.request;
  return {
      "For one method",
      {
          {"--patches", "N", "radiosity: make about this many patches more than there are triangles",
           [&](Text text) { request.patches = static_cast<size_t>(parse_integer(text, 1, kMaxPatches)); }},
          {"--show-patches", "", "radiosity: draw their edges", [&](Text) { request.shows_patches = true; }},
          {"--export-patches", "FILE.ply", "radiosity: also write them, with their light as vertex colours",
           [&](Text text) { arguments.patches_output = text; }},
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
           [&](Text text) { request.seconds = parse_number(text, 0.001, 1e8); }},
          {"--bounces", "N", "Scatter light at most this often; 1 is direct light only",
           [&](Text text) { request.bounces = static_cast<int>(parse_integer(text, 0, kMaxBounces)); }},
          {"--raw", "", "The plain estimate: box filter, no denoising, no bias",
           [&](Text) { request.raw = true; }},
          {"--subdivision-memory", "MIB", "Keep this much of diced subdivision surfaces (default: 1024)",
           [&](Text text) {
             request.patch_cap = static_cast<size_t>(parse_integer(text, 1, kMaxPatchCap >> 20)) << 20;
           }},
          seed_option(request),
      }};
}

}  // namespace

Program describe_program(Arguments& arguments) {
  const OptionGroup input = input_options(arguments);
  const OptionGroup json{"Output",
                         {{"--json", "", "Print one JSON object", [&](Text) { arguments.json = true; }}}};
  return {.name = "raywright",
          .version = RAYWRIGHT_VERSION,
          .help = "Raywright turns a 3D model or a Lua scene into a picture, on the CPU.",
          .examples = R"(Examples:
  raywright render part.stl                    writes part.png
  raywright render part.stl --material steel --background transparent
  raywright info part.stl
  raywright render --help                      every option)",
          .subcommands = {
              {"render",
               "Render a picture",
               {picture_options(arguments), studio_options(arguments.request),
                effort_options(arguments.request), method_options(arguments), input},
               R"(Examples:
  raywright render part.stl
  raywright render part.stl --color orange --view 120,30 -o back.jpg
  raywright render ring.obj --material gold --environment sunset.hdr --quality final
  raywright render scan.ply --background transparent --size 512x512 -o thumbnail.webp)",
               [&] { run_render(arguments); }},
              {"info",
               "Say what a file holds: triangles, size, area and volume",
               {json, input},
               "Example:\n  raywright info part.stl --json",
               [&] { run_info(arguments); }},
              {"measure",
               "Find the volume and the centre of mass, by casting rays",
               {json, measure_options(arguments), input},
               "Example:\n  raywright measure bracket.lua --json",
               [&] { run_measure(arguments); }},
              {"trace",
               "For each line 'ox oy oz dx dy dz' of standard input, print 't nx ny nz' or 'miss'",
               {input},
               "Example:\n  echo 0 0 100  0 0 -1 | raywright trace part.stl",
               [&] { run_trace(arguments); }},
          }};
}

}  // namespace raywright
