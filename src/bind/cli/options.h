// The options of each subcommand: those of job/options.h, and its own. Parsing one sets a part of the
// arguments that its group was made with.
#pragma once

#include "bind/cli/command_line.h"
#include "bind/cli/commands.h"

namespace raywright {

/// A command's `own` options and then those of `render`, which take many inputs and note each option that
/// bears on the pictures.
std::vector<OptionGroup> render_options(Arguments& arguments, const std::vector<OptionGroup>& own);

/// Those of `render` that shape one picture, which note what they are given, and the viewer's own.
std::vector<OptionGroup> view_options(Arguments& arguments);

OptionGroup input_options(Arguments& arguments, bool takes_several);
OptionGroup turn_options(Arguments& arguments);
OptionGroup measure_options(Arguments& arguments);
OptionGroup thumbnail_options(Arguments& arguments);
OptionGroup json_options(Arguments& arguments);
OptionGroup generate_options(Arguments& arguments);

/// What `render` makes of these options. Throws UsageError.
Request request_with(const Choices& choices);

}  // namespace raywright
