// From a formula's text to its program.
#pragma once

#include <string_view>
#include <vector>

#include "math/formula.h"

namespace raywright {

inline constexpr size_t kMaxFormulaSteps = 20'000;

/// Reads x, y, z, numbers, pi, + - * / ^, brackets, and sqrt abs min max sin cos exp log. "a = b" means a -
/// b. Errors give the cause and where in the text it lies.
std::vector<FormulaStep> parse_formula(std::string_view text);

}  // namespace raywright
