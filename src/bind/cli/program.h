// Every subcommand, declared once.
#pragma once

#include "bind/cli/command_line.h"
#include "bind/cli/commands.h"

namespace raywright {

/// Parsing the result fills in `arguments`, which its subcommands then run with.
Program describe_program(Arguments& arguments);

}  // namespace raywright
