// Several models as one, in which each is a part.
#pragma once

#include "studio/options.h"

namespace raywright {

enum class Gathering : uint8_t {
  kCombined,  ///< each where its file puts it
  kArranged,  ///< side by side on the ground
};

/// All come to the unit of the first that has one. What has none is then taken to be in millimetres. Those
/// that are arranged are each posed as the options say. Lights, cameras and animations are left out.
Scene gathered(std::span<const std::pair<std::string, Scene>> named, Gathering how,
               const StudioOptions& options);

}  // namespace raywright
