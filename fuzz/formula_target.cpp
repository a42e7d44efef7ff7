// Running the program checks that the parser kept it within the stack.
#include "harness.h"
#include "scene/formula_parser.h"

void raywright::fuzz(std::string_view input) {
  const std::vector<FormulaStep> formula = parse_formula(input);
  evaluate<double>(formula, {{{0.5, 1}, {-2, 0}, {0, 0}}});
  const Dual<Interval> around_zero{Interval(-1, 2), Interval(1)};
  evaluate<Interval>(formula, {around_zero, around_zero, around_zero});
}
