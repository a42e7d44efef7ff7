// The values of options, from their text. Parsing throws UsageError with what it expected.
#pragma once

#include "scene/builder/literal.h"
#include "scene/builder/schema.h"

namespace raywright {

/// By the option's type. Whether it is in range is for the schema to say.
Literal parse_value(const Parameter& option, const std::string& text);

}  // namespace raywright
