// Showing only some of a model's parts, whatever its format.
#pragma once

#include "io/load.h"
#include "scene/parts.h"

namespace raywright {

/// Whether each pattern matches some part.
bool has_parts(const Node& root, Patterns patterns);

/// Throws unless there is such a plate, counting from 1.
void check_plate(int plate, size_t count, const std::string& file);

/// Keeps the options' objects, less what they hide. A pattern that matches nothing, or a plate that the model
/// lacks, is an error.
Scene choose_parts(Scene scene, const LoadOptions& options, const std::string& file);

}  // namespace raywright
