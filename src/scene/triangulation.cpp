#include "scene/triangulation.h"

#include <numeric>
#include <span>

#include "base/huge_pages.h"
#include "base/parallel.h"
#include "scene/point_tree.h"

namespace raywright {
namespace {

/// Positive if the path from a through b to c turns left in the xy plane.
double turn(Vec3d a, Vec3d b, Vec3d c) {
  return cross(b - a, c - b).z;
}

/// Whether some of the box is on the line from a to b, or to its left.
bool reaches_left_of(Vec3d a, Vec3d b, const Bounds3d& box) {
  return turn(a, b, {b.y < a.y ? box.upper.x : box.lower.x, b.x > a.x ? box.upper.y : box.lower.y, 0}) >= 0;
}

/// Lays a face in the xy plane, anticlockwise. Dropping an axis, unlike turning, keeps straight runs
/// straight.
void flatten(const Mesh& mesh, size_t face, std::vector<Vec3d>& outline) {
  const auto corners = std::span(mesh.corners).subspan(mesh.face_start(face), mesh.face_size(face));
  outline.clear();
  for (const uint32_t position : corners) {
    outline.push_back(mesh.positions[position] - mesh.positions[corners[0]]);
  }
  Vec3d normal;
  for (size_t i = 2; i < outline.size(); ++i) normal += cross(outline[i - 1], outline[i]);
  const int axis = max_axis(abs(normal));
  const double mirror = std::copysign(1.0, normal[axis]);
  for (Vec3d& p : outline) p = {p[(axis + 1) % 3], p[(axis + 2) % 3] * mirror, 0};
}

/// The corners at which the outline does not turn left. Only these can lie in an ear.
std::vector<PointTree::Point> dents(std::span<const Vec3d> outline) {
  std::vector<PointTree::Point> result;
  const size_t n = outline.size();
  for (uint32_t i = 0; i < n; ++i) {
    if (turn(outline[(i + n - 1) % n], outline[i], outline[(i + 1) % n]) <= 0) {
      result.push_back({outline[i], i});
    }
  }
  return result;
}

/// Cuts off one corner after another (Meisters 1975, "Polygons have ears").
class EarClipper {
 public:
  EarClipper(std::span<const Vec3d> outline, std::vector<PointTree::Point> dents)
      : outline_(outline), dents_(std::move(dents)), links_(outline.size()), waiting_(outline.size()) {
    const auto n = static_cast<uint32_t>(outline.size());
    for (uint32_t i = 0; i < n; ++i) links_[i] = {.before = (i + n - 1) % n, .after = (i + 1) % n};
    std::iota(waiting_.begin(), waiting_.end(), 0);
  }

  void clip(std::span<Triangle> triangles) {
    uint32_t corner = 0;
    for (Triangle& triangle : triangles) {
      // An outline that crosses itself may have no ear, and then any corner will do.
      corner = next_ear(corner);
      const uint32_t before = links_[corner].before;
      const uint32_t after = links_[corner].after;
      triangle = {before, corner, after};
      links_[corner].clipped = true;
      links_[before].after = after;
      links_[after].before = before;
      for (const uint32_t neighbour : {before, after}) {
        links_[neighbour].place = waiting_.size();
        waiting_.push_back(neighbour);
      }
      corner = after;
    }
  }

 private:
  struct Link {
    uint32_t before, after;
    /// Its latest place in the queue. Sending an ear's neighbours to the back keeps ears small.
    size_t place = 0;
    bool clipped = false;
  };

  /// Only a corner whose neighbour has gone can become an ear, so each is tried a few times at most.
  uint32_t next_ear(uint32_t otherwise) {
    while (tried_ < waiting_.size()) {
      const uint32_t corner = waiting_[tried_++];
      if (!links_[corner].clipped && links_[corner].place < tried_ && is_ear(corner)) return corner;
    }
    return otherwise;
  }

  bool is_ear(uint32_t corner) const {
    const Vec3d a = outline_[links_[corner].before];
    const Vec3d b = outline_[corner];
    const Vec3d c = outline_[links_[corner].after];
    // A repeated corner or the tip of a spike covers nothing, and would hide which way the outline turns.
    if (turn(a, b, c) == 0) return dot(b - a, c - b) <= 0;
    if (turn(a, b, c) < 0) return false;
    const auto meets_ear = [&](const Bounds3d& box) {
      return reaches_left_of(a, b, box) && reaches_left_of(b, c, box) && reaches_left_of(c, a, box);
    };
    return !dents_.any_in(
        {min(a, min(b, c)), max(a, max(b, c))}, meets_ear, [&](const PointTree::Point& dent) {
          const Vec3d p = dent.position;
          // The way in to a hole passes the same places twice.
          return !links_[dent.id].clipped && p != a && p != b && p != c && meets_ear({p, p});
        });
  }

  std::span<const Vec3d> outline_;
  PointTree dents_;
  std::vector<Link> links_;
  std::vector<uint32_t> waiting_;
  size_t tried_ = 0;
};

/// Fills `triangles` with indices that count from the face's first corner. `outline` is scratch space.
void split_face(const Mesh& mesh, size_t face, std::vector<Vec3d>& outline, std::span<Triangle> triangles) {
  if (triangles.size() > 1) {
    flatten(mesh, face, outline);
    if (auto found = dents(outline); !found.empty()) {
      EarClipper(outline, std::move(found)).clip(triangles);
      return;
    }
  }
  for (uint32_t i = 0; i < triangles.size(); ++i) triangles[i] = {0, i + 1, i + 2};
}

}  // namespace

std::vector<Triangle> triangulate(const Mesh& mesh) {
  std::vector<Triangle> result = huge_page_vector<Triangle>(mesh.triangle_count());
  parallel_chunks(mesh.face_count(), 4096, [&](size_t begin, size_t end) {
    std::vector<Vec3d> outline;
    for (size_t face = begin; face < end; ++face) {
      const size_t start = mesh.face_start(face);
      const auto triangles = std::span(result).subspan(start - 2 * face, mesh.face_size(face) - 2);
      split_face(mesh, face, outline, triangles);
      for (Triangle& triangle : triangles) {
        for (uint32_t& corner : triangle) corner += static_cast<uint32_t>(start);
      }
    }
  });
  return result;
}

std::vector<uint32_t> faces_of_triangles(const Mesh& mesh) {
  std::vector<uint32_t> faces;
  faces.reserve(mesh.triangle_count());
  for (uint32_t face = 0; face < mesh.face_count(); ++face)
    faces.insert(faces.end(), mesh.face_size(face) - 2, face);
  return faces;
}

std::vector<Triangle> corners_to_positions(const Mesh& mesh, std::vector<Triangle> triangles) {
  parallel_for(triangles.size(), 16384, [&](size_t i) {
    for (uint32_t& index : triangles[i]) index = mesh.corners[index];
  });
  return triangles;
}

}  // namespace raywright
