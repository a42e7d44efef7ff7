// The panorama or the sky that a request lights with, each read or made once.
#pragma once

#include "job/request.h"

namespace raywright {

class EnvironmentMaps {
 public:
  /// Null if it has neither.
  Shared<Image<Color>> map_for(const Request& request);

 private:
  std::map<std::filesystem::path, Shared<Image<Color>>> panoramas_;
  Sky sky_;
  Shared<Image<Color>> sky_image_;
};

}  // namespace raywright
