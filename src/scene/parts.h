// The named parts of a scene. A pattern is a name with * and ?, in either case. The operands of CSG are not
// parts.
#pragma once

#include <functional>
#include <span>

#include "scene/scene.h"

namespace raywright {

using Patterns = std::span<const std::string>;

/// Each name of something that shows, once, in order.
std::vector<std::string> part_names(const Node& root);

/// What has no name matches nothing.
bool matches_any(std::string_view name, Patterns patterns);

/// Throws if one matches none of the names, and lists the nearest.
void check_patterns(std::span<const std::string> names, Patterns patterns);

/// Gives those of a mesh's own parts that are `wanted` nodes of their own.
NodePtr with_parts_split_off(const NodePtr& root, const std::function<bool(const FilePart&)>& wanted);

/// What is left stays where it stands.
NodePtr only_parts(const NodePtr& root, Patterns patterns);
NodePtr without_parts(const NodePtr& root, Patterns patterns);

/// Each node with one of these names gets its place among them for a part_id, counting from 1. What lies in
/// none of those gets the next number.
NodePtr with_part_ids(const NodePtr& root, std::span<const std::string> names);

/// From a pattern to a material.
using PartMaterials = std::vector<std::pair<std::string, MaterialPtr>>;

/// Each replaces all the materials in the nodes that it names, but for what glows. Of two for one shape, the
/// later counts.
NodePtr with_part_materials(const NodePtr& root, const PartMaterials& materials);

}  // namespace raywright
