// An input is a .vol or a NanoVDB file.
#include "harness.h"
#include "io/volume.h"

void raywright::fuzz(std::string_view input) {
  const Volume volume = decode_volume(input, "density", "volume");
  const Voxel size = volume.grid->size;
  for (const double share : {-0.1, 0.0, 0.4, 1.0}) {
    if (!is_finite(volume.grid->interpolated(Vec3d{1.0 * size.x, 1.0 * size.y, 1.0 * size.z} * share)))
      throw std::logic_error("a grid's values are finite");
  }
}
