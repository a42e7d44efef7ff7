// What a model file holds besides the shapes that are shown.
#pragma once

#include <string>
#include <vector>

namespace raywright {

struct Contents {
  /// The unit of length, such as "mm". Empty if the format has none.
  std::string unit{};
  /// The names by which each can be chosen.
  std::vector<std::string> cameras{}, animations{};
};

}  // namespace raywright
