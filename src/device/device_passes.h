// The passes other than the picture, on a device.
#pragma once

#include "device/device_world.h"
#include "render/postprocess.h"

namespace raywright {

/// As trace_passes does on the CPU.
std::vector<Picture> trace_passes_on(Device& device, const DeviceWorld& world, const View& view,
                                     const RenderSettings& settings, std::span<const Pass> passes,
                                     uint32_t most_places);

}  // namespace raywright
