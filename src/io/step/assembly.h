// One STEP file as a hierarchy of nodes.
#pragma once

#include <functional>

#include "base/error.h"
#include "io/step/exchange_file.h"
#include "scene/scene.h"

namespace raywright::step {

/// Gives the hierarchy in another file, or null if it cannot be had. The entity is for messages.
using OtherFile = std::function<NodePtr(const std::string& name, const Entity& product)>;

/// In millimetres. A part that is used more than once is one node, named for its product. Faces that cannot
/// be built are named in `faults`.
NodePtr read_assembly(const ExchangeFile& file, const OtherFile& other_file, const WarningSink& warn,
                      std::vector<std::string>& faults);

}  // namespace raywright::step
