// Plain values, for a front end that has none of its own, such as the command line.
#pragma once

#include "scene/builder/value.h"

namespace raywright {

struct Literal {
  using List = std::vector<Literal>;

  std::variant<bool, double, std::string, List> data;

  static Literal numbers(std::initializer_list<double> values);

  /// Good while both last. Errors call it `name`.
  Value value(std::string_view name) const;
};

}  // namespace raywright
