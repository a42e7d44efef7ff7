// Files of voxels.
#pragma once

#include <string>
#include <string_view>

#include "material/voxel_grid.h"

namespace raywright {

/// From the bytes of a NanoVDB file, whose grid of that name is read, or of Mitsuba's .vol. Errors name
/// `file`.
Volume decode_volume(std::string_view bytes, const std::string& grid_name, const std::string& file);

/// It has no grid if the file has none of that name. Errors give the cause alone.
Volume decode_nanovdb(std::string_view bytes, const std::string& grid_name);

}  // namespace raywright
