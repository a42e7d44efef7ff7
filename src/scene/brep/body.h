// A boundary representation (B-rep): faces on exact surfaces, trimmed by the edges that they share.
#pragma once

#include <deque>
#include <optional>

#include "material/material.h"
#include "math/plane.h"
#include "scene/brep/edge_curve.h"
#include "scene/brep/exact_surface.h"

namespace raywright::brep {

struct Edge {
  EdgeCurve curve;
  /// Its parameters at its two vertices, which may lie a little off the curve.
  std::array<double, 2> ends;
  std::array<uint32_t, 2> vertices;
};

struct EdgeUse {
  uint32_t edge;
  /// 1 if the face is on the edge's left, as seen from the surface's front; -1 if on its right; and 0 for a
  /// seam, which has the face on both.
  int sense;
  /// Where its ends lie on the surface, if it runs evenly between them. A face has these for all its edges or
  /// for none.
  std::optional<std::array<Uv, 2>> places{};
};

struct Face {
  uint32_t surface;
  /// In any order. With none, the face is all of a closed surface.
  std::vector<EdgeUse> edges{};
  /// Whether the outside of the solid is at the surface's back.
  bool is_reversed = false;
  uint16_t material = 0;
  /// In a solid: 0 for the outer shell, and then a number for each void.
  uint32_t shell = 0;
  /// Points that bound it by themselves, such as the tip of a cone.
  std::vector<Vec3d> tips{};
};

/// The arrays of a SplineSurface.
struct SplineNet {
  std::array<int, 2> degrees;
  std::array<std::vector<double>, 2> knots;
  std::vector<Control> controls;
};

/// A solid or a shell. It is not copied, as its surfaces point into it.
struct Body {
  Body() = default;
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body() = default;

  std::vector<Vec3d> vertices;
  std::vector<Edge> edges;
  std::vector<ExactSurface> surfaces;
  std::vector<Face> faces;
  /// As a Mesh's.
  std::vector<MaterialPtr> materials;
  std::deque<SplineNet> nets;

  /// Keeps the net, and gives all of its surface, with its parameters running from 0 to 1.
  SplineSurface keep(SplineNet net);

  /// Adds a face for all of each of these, which are SplineSurfaces. Sides that are the same share an edge.
  void add_patches(std::span<const Face> patches);

  /// Two faces run opposite ways along their edge. This turns the edges of a face that disagrees with all of
  /// its neighbours, as Open CASCADE writes some on tori.
  void mend_loops();
};

/// What the triangles of a mesh stand for.
struct Facets {
  std::shared_ptr<const Body> body;
  /// For each triangle: one of the body's surfaces, or kNone if it is exact itself.
  std::vector<uint32_t> surfaces;
  /// For each triangle: one of the body's faces, or kNone for a cap.
  std::vector<uint32_t> faces{};
  /// What has cut the body, if anything has.
  std::optional<CuttingPlane> section{};
  /// How near a ray a hit on a surface must be.
  double precision = 0;
  /// Of the true faces.
  double area = 0;
  /// For each face: one of its triangles, and how much more it encloses than they all do, if they face
  /// outwards.
  std::vector<std::pair<uint32_t, double>> extra_volumes{};
  /// The diagonal of the body's box, roughly.
  double size = 0;
  /// Whether the triangles are all there is to it, so that none could be finer.
  bool is_flat = false;
  size_t faces_left_out = 0;
  /// Whether every edge joins two faces. Then no ray gets between the triangles, though where edges cross by
  /// a hair they may overlap or have no consistent winding.
  bool is_closed = false;
};

}  // namespace raywright::brep
