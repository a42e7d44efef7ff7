// Path tracing, Whitted's method and ray casting on a device.
#pragma once

#include "compile/compile.h"
#include "device/device.h"
#include "render/integrator.h"

namespace raywright {

/// Its world, film and queues stay on the device from frame to frame.
class DeviceIntegrator : public Integrator {
 public:
  /// Before each frame, in order. With `same_shapes`, only the lights may differ from the last.
  virtual void change_to(const CompiledWorld& compiled, Color ambient, bool same_shapes) = 0;
};

/// Throws unless a device can render with these.
void check_suits_device(MethodKind method, Pass pass);

/// Enough to fill the largest devices through the first few bounces. It bears on roulette, and so on the
/// picture's noise, so it does not depend on the device.
inline constexpr int kWaveRays = 1 << 20;

/// The device and the settings must outlive it.
std::unique_ptr<DeviceIntegrator> make_device_integrator(Device& device, const RenderSettings& settings,
                                                         int wave_rays = kWaveRays);

}  // namespace raywright
