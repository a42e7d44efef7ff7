// The limit surface of a cage, evaluated anywhere on any face. OpenSubdiv does the work.
#pragma once

#include <array>
#include <memory>

#include "scene/shapes.h"

namespace raywright {

/// A triangle of a face's parameters. A quad of Catmull-Clark or a triangle of Loop has one chart; any other
/// face has one for each corner. Coordinates are multiples of 2^-depth, so all sums of them are exact.
struct Wedge {
  std::array<Vec2f, 3> corners;
  uint16_t chart = 0;
  /// How often the cage's edges were halved on the way to it.
  uint16_t depth = 0;
};

struct LimitShading {
  /// Zero where the surface has none.
  Vec3f normal;
  /// The cage's, or else the chart's coordinates.
  Vec2f uv;
  Color color;
};

/// Boundaries stay sharp, and so do their corners that have one face. Any number of threads may use it.
class LimitSurface {
 public:
  explicit LimitSurface(const Subdivision& subdivision);

  uint32_t face_count() const;
  /// The face of the subdivision's own mesh.
  uint32_t source_face(uint32_t face) const;
  bool has_colors() const;
  /// Positions are relative to this.
  Vec3d center() const;
  /// The longest side of its box, or a little less.
  double size() const;

 private:
  friend class LimitFace;
  struct Data;

  std::shared_ptr<const Data> data_;
};

/// One face, made ready for one thread. The surface must outlive it.
class LimitFace {
 public:
  LimitFace(const LimitSurface& surface, uint32_t face);
  LimitFace(const LimitFace&) = delete;
  LimitFace& operator=(const LimitFace&) = delete;
  ~LimitFace();

  /// Those that cover it.
  std::vector<Wedge> wedges() const;

  /// A point that faces or charts share has the same bits from all: one of them evaluates it for the others.
  Vec3d position(int chart, Vec2f at);
  LimitShading shading(int chart, Vec2f at);

  /// Whether the line is a whole edge of the cage, at whose middle the charts of a neighbour meet.
  bool borders_two_charts(Vec2f from, Vec2f to) const;

  /// Around all of the surface over a wedge, and so around any triangles with their corners on it.
  Bounds3d bounds(const Wedge& wedge) const;

 private:
  class Evaluators;

  std::unique_ptr<Evaluators> evaluators_;
};

}  // namespace raywright
