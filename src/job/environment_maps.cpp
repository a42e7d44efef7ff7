#include "job/environment_maps.h"

#include "image/image_file.h"

namespace raywright {

Shared<Image<Color>> EnvironmentMaps::map_for(const Request& request) {
  if (request.environment) {
    Shared<Image<Color>>& image = panoramas_[*request.environment];
    if (!image && request.load.on_read) request.load.on_read(*request.environment);
    return image ? image
                 : image = std::make_shared<const Image<Color>>(read_radiance_image(*request.environment));
  }
  if (!request.has_sky && !request.sun) return nullptr;
  const Sky sky = request.sun ? Sky{request.sun->azimuth, request.sun->elevation} : Sky{};
  if (!sky_image_ || sky != sky_) sky_image_ = std::make_shared<const Image<Color>>(sky_image(sky_ = sky));
  return sky_image_;
}

}  // namespace raywright
