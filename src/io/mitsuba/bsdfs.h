// Mitsuba's BSDFs.
#pragma once

#include "io/mitsuba/values.h"

namespace raywright::mitsuba {

class Bsdfs {
 public:
  struct Made {
    MaterialPtr material;
    bool uses_vertex_colors = false;
  };

  explicit Bsdfs(Values& values) : values_(values) {}

  Made of(const Plugin& plugin);

 private:
  Values& values_;
  std::map<const Plugin*, Made> known_;
};

/// As all are that let no light through, unless they are wrapped in a `twosided`.
Material with_black_back(Material material);

}  // namespace raywright::mitsuba
