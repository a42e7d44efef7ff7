// The command line's options, as keywords.
#pragma once

#include "bind/python/objects.h"
#include "query/measure.h"

namespace raywright::python {

struct Options {
  Request request;
  int threads = 0;
  double relative_error = kUsualVolumeError;
  std::optional<int> frame;
  /// Whether the request's camera is to take the model's upward axis.
  bool camera_lacks_up = false;

  /// Of its scene, the parts that these ask for.
  Scene chosen_parts_of(const Held& held) const;
};

void bind_options(nb::module_& module);

}  // namespace raywright::python
