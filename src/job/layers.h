// All that one render gives a program: the picture and its passes, and what goes with them.
#pragma once

#include "job/session.h"

namespace raywright {

struct Layers {
  /// In the order of the request's passes.
  std::vector<Picture> pictures;
  PictureEncoder encoder;
  std::vector<std::string> parts;
  std::vector<CameraMatrices> cameras;
};

Layers render_layers(Session& session, int frame, const ProgressSink& progress);

/// The bytes of a file of that name. There may be several pictures only for an EXR.
std::string encode_for(const std::filesystem::path& file, const PictureEncoder& encoder,
                       std::span<const Picture> pictures);

}  // namespace raywright
