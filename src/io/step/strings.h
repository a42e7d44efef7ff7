// The escapes in a STEP file's strings.
#pragma once

#include <string>
#include <string_view>

namespace raywright::step {

/// What stands between a string's apostrophes, in UTF-8 and without blanks around it. A backslash that starts
/// no escape stands for itself, as in the paths that exporters write.
std::string decode_string(std::string_view text);

}  // namespace raywright::step
