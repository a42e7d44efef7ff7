// Everything that a device can run. A stage is a plain struct, and is called with the number of a thread.
#pragma once

#include <variant>

#include "device/film_stages.h"
#include "device/ray_stages.h"
#include "device/shading_stages.h"

namespace raywright {

struct DeviceStage {
  std::variant<ClearStage, ListStage, AimStage<CameraPathState>, AimStage<Branch>, TraceStage<false>,
               TraceStage<true>, ShadeStage<PathThread>, ShadeStage<ClassicThread>, ShadowStage<false>,
               ShadowStage<true>, PassThroughStage, GatherStage, RecordStage, ReviseStage>
      work;
};

}  // namespace raywright
