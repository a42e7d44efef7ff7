// Whether an OBJ file was cut off. The format has no mark at its end, so this weighs the signs.
#pragma once

#include "io/readers.h"

namespace raywright {

struct ObjEnding {
  /// From the whole text, of which `mesh` has been read. `draws_only_faces` is false if lines, points or
  /// free-form surfaces may use some of the vertices.
  ObjEnding(std::string_view text, const Mesh& mesh, bool draws_only_faces);

  /// Throws if the file was cut off, and warns if it may have been. `root` has its faces.
  void judge(const NodePtr& root, const ModelFile& file) const;

  /// Programs end every line, but people do not.
  bool ends_within_line = false;
  bool ends_within_statement = false, ends_with_face = false;
  /// Vertices come before their faces. This many, at the end, are in none.
  size_t spare_vertices = 0;
  size_t faces = 0;
  /// By the comments at the top, in which many programs give the count.
  size_t promised_faces = 0;
};

}  // namespace raywright
