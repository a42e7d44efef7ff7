#include "io/welder.h"

#include <span>

namespace raywright {

void Welder::restart(size_t triangles) {
  table_.restart(triangles / 2 +
                 triangles / 64);  // a closed surface has about half as many vertices as faces
  corners_.clear();
  reserve_to_fill(corners_, 3 * triangles);
  face_starts_.clear();
  waiting_count_ = 0;
}

[[gnu::flatten]] void Welder::number_waiting_corners() {
  for (const PositionTable::Key& key : std::span(waiting_).first(std::exchange(waiting_count_, 0)))
    corners_.push_back(table_.index_of(key));
}

void Welder::list_triangle_starts(size_t end) {
  if (!face_starts_.empty()) return;
  for (uint32_t start = 0; start <= end; start += 3) face_starts_.push_back(start);
}

void Welder::end_face(size_t size) {
  if (size != 3) list_triangle_starts(corner_count() - size);
  if (!face_starts_.empty()) face_starts_.push_back(static_cast<uint32_t>(corner_count()));
}

void Welder::append(Welder& piece) {
  piece.number_waiting_corners();
  const size_t first = corner_count();
  if (!face_starts_.empty() || !piece.face_starts_.empty()) {
    list_triangle_starts(first);
    piece.list_triangle_starts(piece.corner_count());
    for (const uint32_t end : std::span(piece.face_starts_).subspan(1))
      face_starts_.push_back(static_cast<uint32_t>(first + end));
  }
  number_waiting_corners();
  const std::vector<uint32_t> numbers = table_.indices_of(piece.table_.positions());
  for (uint32_t& corner : piece.corners_) corner = numbers[corner];
  corners_.insert(corners_.end(), piece.corners_.begin(), piece.corners_.end());
}

Mesh Welder::mesh() && {
  number_waiting_corners();
  Mesh mesh;
  mesh.positions = std::move(table_).take_positions();
  mesh.corners = std::move(corners_);
  mesh.face_starts = std::move(face_starts_);
  return mesh;
}

}  // namespace raywright
