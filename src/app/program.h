// Every subcommand, declared once.
#pragma once

#include "app/command_line.h"
#include "app/commands.h"

namespace raywright {

/// Parsing the result fills in `arguments`, which its subcommands then run with.
Program describe_program(Arguments& arguments);

}  // namespace raywright
