// Every subcommand and option, declared once.
#pragma once

#include "app/command_line.h"
#include "app/commands.h"

namespace raywright {

/// Parsing the result fills in `arguments`, which its subcommands then run with.
Program describe_program(Arguments& arguments);

/// In the order of MethodKind.
std::vector<std::string> method_names();

/// What `render` makes of these options. Throws UsageError.
Request request_with(const Choices& choices);

}  // namespace raywright
