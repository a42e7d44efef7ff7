#include "render/camera_rays.h"

#include "render/simd/kernels.h"

namespace raywright {

void CameraRayGenerator::aim(std::vector<Ray>& rays, std::vector<Sampler>& samplers) const {
  rays.resize(pixels.size() * round.count);
  samplers.resize(rays.size());
  best_kernels().generate_camera_rays(*this, rays, samplers);
}

}  // namespace raywright
