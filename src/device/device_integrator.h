// Path tracing, Whitted's method, ray casting and the passes on a device.
#pragma once

#include "compile/compile.h"
#include "device/device.h"
#include "render/integrator.h"
#include "render/postprocess.h"

namespace raywright {

/// Its world, film and pool stay on the device from frame to frame.
class DeviceIntegrator : public Integrator {
 public:
  /// Before each frame, in order. With `same_shapes`, only the lights may differ from the last.
  virtual void change_to(const CompiledWorld& compiled, Color ambient, bool same_shapes) = 0;

  /// As trace_passes does on the CPU.
  virtual std::vector<Picture> trace_passes(const View& view, const RenderSettings& settings,
                                            std::span<const Pass> passes) = 0;
};

/// Throws unless a device can render with it.
void check_suits_device(MethodKind method);

/// The device and the settings must outlive it. By default its pool has as many places as suit the device.
std::unique_ptr<DeviceIntegrator> make_device_integrator(Device& device, const RenderSettings& settings,
                                                         std::optional<uint32_t> most_places = {});

}  // namespace raywright
