// A face's edges, laid out in its surface's parameters.
#pragma once

#include "scene/brep/mesh_context.h"

namespace raywright::brep {

struct FacePoint {
  Uv uv;
  /// The surface's own point there, with its unit normal and the area that a unit of u and v covers.
  Vec3d foot, normal;
  double stretch;
  /// The mesh's, which on an edge may lie a little off the surface.
  Vec3d position;
  uint32_t vertex;
  /// At a pole, the parameter that has no effect; else -1.
  int free_axis = -1;
};

/// A rectangle of parameters, and chords that divide it into what is the face and what is not. Those of a
/// closed surface run from border to border, so no loop need be whole, and a file need not give a seam.
class Trim {
 public:
  enum class Border : uint8_t {
    kOutside,  ///< clear of the face
    kCut,      ///< joins the opposite one
    kPole,     ///< all one point
  };

  struct Chord {
    uint32_t from, to;
    /// As an EdgeUse's.
    int sense;
  };

  /// The face is one of the context's body's.
  Trim(const MeshContext& context, const Face& face);

  /// With a new vertex on the surface, and with that of another point.
  uint32_t add_point(const Place& place);
  uint32_t add_copy(uint32_t point, Uv uv);
  /// With a new vertex on the chord between two points.
  uint32_t add_point_between(uint32_t from, uint32_t to, double share, Uv uv);
  /// On a border that is a pole.
  uint32_t add_pole(int axis, int end, Uv uv);

  const ExactSurface& surface;
  std::vector<FacePoint> points;
  std::vector<Chord> chords;
  /// For each parameter, its two ends.
  std::array<std::array<double, 2>, 2> ends{};
  std::array<std::array<Border, 2>, 2> borders{};
  std::vector<Vec3d> own_vertices;
  /// Triangles of points with next to no area, which join a chord that was split to the face beyond it.
  std::vector<Triangle> slivers;
  /// Between the chords and the true edges: how much more area the face has.
  double rim_area = 0;

 private:
  FacePoint point_at(const Place& place, Vec3d position, uint32_t vertex) const;
  uint32_t add(const FacePoint& point);
  uint32_t new_vertex(Vec3d position);

  void trace_edges(const MeshContext& context, const Face& face);
  void trace_sides(const Face& face, std::span<const Polyline> polylines);
  void add_chord(Chord chord, Vec3d middle);
  void close_gaps();
  void find_poles();
  void move_to_poles();
  /// Returns how many chords were cut, seams apart.
  size_t cut_open(int axis);
  void choose_borders(int axis, bool is_encircled, std::span<const Vec3d> tips);

  Domain domain_;
  uint32_t first_own_vertex_;
  double cut_share_;
  /// For each chord, its edge's point halfway along.
  std::vector<Vec3d> middles_;
  /// For each end of each parameter, a point at its pole.
  std::array<std::array<uint32_t, 2>, 2> poles_{{{kNone, kNone}, {kNone, kNone}}};
};

}  // namespace raywright::brep
