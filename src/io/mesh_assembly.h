// What the readers share in making a Mesh of a file's faces, and a Node of that.
#pragma once

#include <span>
#include <string>

#include "io/readers.h"

namespace raywright {

/// As in model_limits.h, but the error names the file.
void check_limit(size_t count, size_t limit, std::string_view things, const ModelFile& file);

/// Makes a face of the last `size` corners, of which there are at least three.
void end_face(Mesh& mesh, size_t size, const ModelFile& file);

/// Turns a file's sRGB values into linear colours. They run to 1, 255 or 65535: the least that holds them and
/// is at least `least_scale`. If all are black, the file's writer never filled them in, and they are cleared.
void decode_colors(CornerAttribute<Color>& colors, float least_scale = 1);

/// Of unit length, or zero if it has no direction.
Vec3f usable_normal(Vec3d normal);

/// A mesh that has lost faces nearly always has some, and most whole ones have none. This is slower than
/// reading, so it is for files that look cut off.
bool has_open_edges(const NodePtr& root);

/// Drops unused vertices, and with a warning the faces of unusable ones; some face must remain. Parts become
/// children unless two share a point, as they do when they are pieces of one surface.
NodePtr assemble(Mesh mesh, std::span<const FilePart> parts, const ModelFile& file);

/// The same as one mesh, with no materials. It may have no faces.
Mesh assemble_bare(Mesh mesh, const ModelFile& file);

/// The same for a mesh that has only vertices.
NodePtr assemble_points(const Mesh& vertices, std::span<const Gaussian> gaussians, const ModelFile& file);

}  // namespace raywright
