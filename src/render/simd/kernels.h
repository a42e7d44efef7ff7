// The CPU's share of the kernel, compiled once for each instruction set.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "render/camera_rays.h"
#include "render/integrator.h"

namespace raywright {

struct PathOptions;

struct CpuKernels {
  std::string_view name;
  std::unique_ptr<IntegratorState> (*make_path_tracer)(TraceContext& tracing, const PathOptions& options);
  void (*generate_camera_rays)(const CameraRayGenerator& generator, std::span<Ray> rays,
                               std::span<Sampler> samplers);
};

/// Those that this processor can run, the widest first. The last has one lane, as a GPU's thread has.
std::vector<CpuKernels> supported_kernels();

const CpuKernels& best_kernels();

}  // namespace raywright
