// Showing only some of a model's parts, whatever its format.
#pragma once

#include <span>

#include "io/load.h"

namespace raywright {

/// Names match in either case.
bool is_among(std::string_view name, std::span<const std::string> names);

/// Whether each name is that of some node.
bool has_parts(const Node& root, std::span<const std::string> names);

/// Throws unless there is such a plate, counting from 1.
void check_plate(int plate, size_t count, const std::string& file);

/// Keeps the nodes that the options name, where they stand. A name or a plate that the model lacks is an
/// error.
Scene choose_parts(Scene scene, const LoadOptions& options, const std::string& file);

}  // namespace raywright
