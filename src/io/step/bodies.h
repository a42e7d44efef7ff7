// A representation's solids and shells, as meshes.
#pragma once

#include "io/step/context.h"
#include "io/step/styles.h"
#include "scene/mesh.h"

namespace raywright::step {

bool is_brep(const Entity& item);
bool is_tessellated(const Entity& item);

/// `material` is what the item inherits. A face that cannot be built is left out, and named in `faults`.
Mesh read_brep(const Entity& item, const Context& context, const Styles& styles, const MaterialPtr& material,
               std::vector<std::string>& faults);
Mesh read_tessellated(const Entity& item, const Context& context, const Styles& styles,
                      const MaterialPtr& material);

}  // namespace raywright::step
