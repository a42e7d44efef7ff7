#include "bind/cli/options.h"

#include <fmt/format.h>

#include <algorithm>

#include "bind/cli/values.h"
#include "image/color_names.h"
#include "job/options.h"

namespace raywright {
namespace {

using Text = const std::string&;
using Declaration = std::function<void(Schema&)>;

Offers offers_for(const Parameter& parameter, const std::string& placeholder) {
  if (parameter.type == "File") return {.extensions = parameter.words};
  Offers offers{parameter.type == "Color" ? color_names() : Schema::Words{}};
  if (placeholder.find('|') == std::string::npos)
    std::ranges::copy(parameter.words, std::back_inserter(offers.words));
  return offers;
}

/// Taking an option runs the declaration again, with a value for that one alone.
OptionGroup option_group(std::string_view title, const Declaration& declare) {
  Schema description;
  declare(description);
  OptionGroup group{std::string(title), {}};
  for (const Parameter& parameter : description.parameters()) {
    const auto take = [parameter, declare](Text text) {
      const Literal value = parse_value(parameter, text);
      Schema schema([&](const Key& key) { return key.name == parameter.name ? value.value("") : Value(); });
      try {
        declare(schema);
      } catch (const Error& error) {
        throw UsageError(error.what());
      }
    };
    const std::string placeholder = placeholder_of(parameter);
    group.options.push_back({spelling_of(parameter), placeholder, help_of(parameter), take,
                             offers_for(parameter, placeholder), parameter.type.ends_with("[]")});
    if (parameter.name == "color" || parameter.name == "material")
      group.options.back().advice = "; --part gives parts their own, as in --part 'lid*=glass'";
  }
  return group;
}

/// `more` declares the command line's own options that go with the section's.
OptionGroup option_group(
    const OptionSection& section, Arguments& arguments, const Declaration& more = [](Schema&) {}) {
  return option_group(section.title, [&arguments, section, more](Schema& schema) {
    section.declare(schema, arguments.request);
    more(schema);
  });
}

OptionGroup output_options(Arguments& arguments) {
  return option_group("Output", [&](Schema& schema) {
    const Schema::Words formats{"png", "jpg", "webp", "exr", "pfm", "mp4", "webm", "gif"};
    Schema::Words extensions = formats;
    extensions.emplace_back("jpeg");
    if (const Value name = schema.value(
            {"-o,--output",
             "A picture, a video, frames such as f_####.png, a folder, or - for standard output"},
            "File", extensions))
      arguments.output = name.text();
    std::optional<std::string> format;
    schema.choice({"format", "Of outputs that are named after their inputs, or of standard output"}, format,
                  formats);
    if (format) arguments.extension = "." + *format;
    schema.flag({"skip-existing", "Leave outputs that were made from the same files with the same options"},
                arguments.skips_existing);
    schema.flag({"resume", "Carry on from an interrupted run of the same command, or say why not"},
                arguments.resumes);
    schema.flag(
        {"json", "Print a line for each input: its outputs, its parts' ids and the camera's matrices"},
        arguments.json);
    schema.flag({"mpi", "Share the work among MPI ranks even where a script or a container starts each"},
                arguments.joins_ranks);
  });
}

OptionGroup motion_options(Arguments& arguments) {
  OptionGroup group = option_group(kMotionOptions, arguments, [&](Schema& schema) {
    const Value range = schema.value(
        {"frame-range", "Render only frames A to B, both included, counting from 0", 0, "A:B"}, "Range");
    if (!range) return;
    FrameRange& frames = arguments.frame_range.emplace();
    range.with_item(
        1, [&](const Value& first) { frames.first = static_cast<int>(first.integer(0, kMaxFrames)); });
    range.with_item(
        2, [&](const Value& last) { frames.last = static_cast<int>(last.integer(frames.first, INT32_MAX)); });
  });
  // Checkpoints store options in the order of their declaration, in which this follows --fps.
  std::rotate(std::ranges::find(group.options, "--fps", &Option::names) + 1, group.options.end() - 1,
              group.options.end());
  return group;
}

OptionGroup part_options(Arguments& arguments) {
  return option_group(kPartOptions, arguments,
                      [&](Schema& schema) { declare_gathering(schema, arguments.request); });
}

OptionGroup method_options(Arguments& arguments) {
  return option_group(kMethodOptions, arguments, [&](Schema& schema) {
    schema.file(
        {"export-patches", "radiosity: also write them, with their light as vertex colours", 0, "FILE.ply"},
        arguments.patches_output, {"ply"});
  });
}

}  // namespace

OptionGroup input_options(Arguments& arguments, bool takes_several) {
  OptionGroup group = option_group(kInputOptions, arguments, [&](Schema& schema) {
    Schema::Words extensions = model_extensions();
    extensions.emplace_back("lua");
    if (const Value name =
            schema.value({"INPUT",
                          "A model (STL, OBJ, PLY, 3MF, glTF, STEP) or a scene (pbrt, Mitsuba), "
                          "also in .gz or .zip; or a Lua scene",
                          1},
                         "File", extensions))
      arguments.request.input = arguments.inputs.emplace_back(name.text());
    declare_threads(schema, arguments.threads);
  });
  if (takes_several) {
    Option& input = *std::ranges::find(group.options, "INPUT", &Option::names);
    input.names += "...";
    input.help += "; or a folder, for every model under it";
  }
  return group;
}

OptionGroup turn_options(Arguments& arguments) {
  return option_group(kTurnOptions, arguments);
}

OptionGroup measure_options(Arguments& arguments) {
  return option_group("Effort", [&](Schema& schema) {
    declare_accuracy(schema, arguments.relative_error);
    declare_seed(schema, arguments.request);
  });
}

std::vector<OptionGroup> render_options(Arguments& arguments, const std::vector<OptionGroup>& own) {
  constexpr std::array<std::string_view, 5> kNoBearing{"--threads", "--allow-read", "--script-seconds",
                                                       "--subdivision-memory", "--export-patches"};
  std::vector<OptionGroup> groups = own;
  groups.insert(groups.end(),
                {option_group(kPictureOptions, arguments), option_group(kStudioOptions, arguments),
                 part_options(arguments), option_group(kEffortOptions, arguments), motion_options(arguments),
                 method_options(arguments), input_options(arguments, true)});
  for (OptionGroup& group : groups) {
    for (Option& option : group.options) {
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
  std::vector<OptionGroup> groups{option_group(kPictureOptions, arguments),
                                  option_group(kStudioOptions, arguments),
                                  part_options(arguments),
                                  option_group(kEffortOptions, arguments),
                                  method_options(arguments),
                                  input_options(arguments, true)};
  for (OptionGroup& group : groups) {
    std::erase_if(group.options, [](const Option& option) { return option.names == "--export-patches"; });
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
      groups.begin(), option_group("Viewer", [&](Schema& schema) {
        schema.integer({"port", "Listen on this port of 127.0.0.1; 0 is any that is free"}, arguments.port, 0,
                       UINT16_MAX);
        schema.flag({"open", "Opening the page, whose address is printed"}, arguments.opens_browser);
      }));
  return groups;
}

OptionGroup thumbnail_options(Arguments& arguments) {
  return option_group("Thumbnail", [&](Schema& schema) {
    schema.file({"INPUT", "A model, told by its first bytes if its extension says nothing", 1},
                arguments.request.input, model_extensions());
    schema.file({"OUTPUT", "Gets a PNG, whatever its name; if it exists, it must be empty or a PNG", 2},
                arguments.output, {"png"});
    schema.integer({"size", "Pixels a side"}, arguments.thumbnail_side, 1, kMaxSide);
  });
}

OptionGroup json_options(Arguments& arguments) {
  return option_group("Output", [&](Schema& schema) {
    schema.flag({"json", "Print a line of JSON"}, arguments.json);
  });
}

OptionGroup generate_options(Arguments& arguments) {
  return option_group("Positionals", [&](Schema& schema) {
    schema.choice({"KIND", "man, bash or zsh", 1}, arguments.document, {"man", "bash", "zsh"});
  });
}

Request request_with(const Choices& choices) {
  Arguments arguments;
  const std::vector<OptionGroup> groups = render_options(arguments, {});
  for (const Choice& choice : choices) {
    if (!choice.option.starts_with('-')) arguments.request.companions.emplace_back(choice.option);
    for (const OptionGroup& group : groups) {
      const auto option = std::ranges::find(group.options, choice.option, &Option::names);
      if (option != group.options.end()) option->take(choice.value.value_or(""));
    }
  }
  return arguments.request;
}

}  // namespace raywright
