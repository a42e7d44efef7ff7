// Every surface along lines through a scene, for planning an exploded view.
#pragma once

#include "scene/shatter/disassembly.h"

namespace raywright {

LineProbe line_probe_for(const NodePtr& root);

}  // namespace raywright
