// OBJ files of named boxes.
#pragma once

#include <fmt/format.h>

#include "math/bounds.h"

namespace raywright {

struct NamedBox {
  std::string name;
  Bounds3d box;
};

/// `keyword` is "o" or "g".
inline std::string obj_of(const std::vector<NamedBox>& boxes, std::string_view keyword = "o") {
  std::string text;
  for (const auto& [name, box] : boxes) {
    text += fmt::format("{} {}\n", keyword, name);
    for (int i = 0; i < 8; ++i)
      text += fmt::format("v {} {} {}\n", box.corner(i).x, box.corner(i).y, box.corner(i).z);
    text += "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n";
  }
  return text;
}

}  // namespace raywright
