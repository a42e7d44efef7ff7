// The passes of one render, as arrays and as files.
#pragma once

#include "bind/python/text.h"
#include "job/camera_matrices.h"
#include "job/picture_encoder.h"

namespace raywright::python {

struct Layers {
  /// The picture, and then the other passes.
  std::vector<Picture> pictures;
  PictureEncoder encoder;
  std::vector<std::string> parts;
  std::vector<CameraMatrices> cameras;
};

void bind_pictures(nb::module_& module);
void bind_renderer(nb::module_& module);

}  // namespace raywright::python
