// Makes one mesh of faces that each come with positions of their own, as in STL.
#pragma once

#include <array>

#include "io/position_table.h"
#include "scene/mesh.h"

namespace raywright {

/// Positions are numbered as they first appear. So welding pieces apart, each in a table that fits the cache,
/// and then appending them gives the same mesh as welding all at once.
class Welder {
 public:
  /// Forgets all, and makes room for about this many triangles.
  void restart(size_t triangles);

  void add_corner(Vec3d position) {
    waiting_[waiting_count_++] = table_.key_for(position);
    if (waiting_count_ == waiting_.size()) number_waiting_corners();
  }

  /// Makes a face of the last `size` corners. Until there is another polygon, triangles need not say so.
  void end_face(size_t size);

  /// Adds the faces of a piece, which must be restarted before it is used again.
  void append(Welder& piece);

  size_t face_count() const { return face_starts_.empty() ? corner_count() / 3 : face_starts_.size() - 1; }
  size_t triangle_count() const { return corner_count() - 2 * face_count(); }

  Mesh mesh() &&;

 private:
  size_t corner_count() const { return corners_.size() + waiting_count_; }
  void number_waiting_corners();
  void list_triangle_starts(size_t end);

  PositionTable table_;
  /// These two are as in a Mesh.
  std::vector<uint32_t> corners_, face_starts_;
  /// Corners whose slots in the table are on their way from memory.
  std::array<PositionTable::Key, 64> waiting_;
  size_t waiting_count_ = 0;
};

}  // namespace raywright
