// Every kind of shape, each in a standard size and place. A node's transform makes the rest of them.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "math/formula.h"
#include "scene/mesh.h"
#include "scene/point_cloud.h"

namespace raywright {

/// Of radius 1, at the origin.
struct Sphere {
  bool operator==(const Sphere&) const = default;
};

/// From -1 to 1 on each axis.
struct Box {
  bool operator==(const Box&) const = default;
};

/// Of radius 1, in the plane y = 0, facing +y.
struct Disk {
  double inner_radius = 0;

  bool operator==(const Disk&) const = default;
};

/// From 0 to 1 in x and y, facing +z.
struct Quad {
  bool operator==(const Quad&) const = default;
};

/// Around the y axis, with radius 1 at y = -1 and `top_radius` at y = 1. That is 1 for a cylinder.
struct Cone {
  double top_radius = 0;
  bool caps = true;

  bool operator==(const Cone&) const = default;
};

/// All within `minor` of the unit circle around the y axis.
struct Torus {
  double minor = 0.25;

  bool operator==(const Torus&) const = default;
};

/// Part of the surface of a Sphere, a cylinder or a Disk. Its (u, v) fill the unit square.
struct Sector {
  enum class Of : uint8_t { kSphere, kCylinder, kDisk };

  /// Of a sphere, the heights that it lies between. Of a disk, the first is the inner radius.
  float lower = -1, upper = 1;
  /// How far round the y axis it goes.
  float turns = 1;
  Of of = Of::kSphere;
  /// Whether its front is the other side.
  bool is_reversed = false;
  /// Whether a disk's u is the radius and its v goes round. If not, u goes round and v inwards.
  bool is_polar = false;

  bool operator==(const Sector&) const = default;
};

/// The solid where a polynomial of degree two is at most 0, cut to a box; without caps, its bare surface.
struct Quadric {
  /// The coefficients of xx, yy, zz; of yz, xz, xy; and of x, y, z.
  Vec3d squares{}, products{}, linear{};
  double constant = 0;
  Bounds3d box{};
  bool caps = true;

  bool operator==(const Quadric&) const = default;
};

/// The solid where a formula is at most 0, cut to a box.
struct Implicit {
  std::vector<FormulaStep> formula;
  Bounds3d box;

  bool operator==(const Implicit&) const = default;
};

/// All that lies within a varying radius of a NURBS curve. Bézier curves and B-splines are special cases.
struct Curve {
  struct Control {
    Vec3d point;
    double radius;
    /// Positive.
    double weight = 1;

    bool operator==(const Control&) const = default;
  };

  int degree = 3;
  std::vector<Control> controls;
  /// `degree` + 1 more than there are controls, never decreasing. The curve runs from knots[degree] to
  /// knots[controls.size()], which is greater.
  std::vector<double> knots;

  bool operator==(const Curve&) const = default;
};

/// The limit surface of a cage of polygons.
struct Subdivision {
  enum class Scheme : uint8_t { kCatmullClark, kLoop };

  /// An edge between two of the cage's positions, or a corner if they are the same. From 10 up, it stays
  /// sharp.
  struct Crease {
    uint32_t from, to;
    float sharpness;

    bool operator==(const Crease&) const = default;
  };

  MeshPtr cage;
  Scheme scheme = Scheme::kCatmullClark;
  std::vector<Crease> creases{};
  /// How often to refine it ahead of time. Without this, it is refined where rays go.
  std::optional<int> levels{};
  /// Whether a corner that has only one face is smoothed along with the boundary.
  bool rounds_corners = false;
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// Constructive solid geometry. Each operand stands for the union of all that is under it, which must be
/// solid.
struct Csg {
  enum class Operation : uint8_t {
    kUnion,
    kIntersection,
    kDifference,  ///< the first, less all the others
  };

  Operation operation;
  std::vector<NodePtr> operands;
};

template <typename T>
using Shared = std::shared_ptr<const T>;

/// What a node shows itself; nothing, for a plain group.
using Shape =
    std::variant<std::monostate, MeshPtr, Sphere, Box, Disk, Quad, Cone, Torus, Sector, Shared<Quadric>,
                 Shared<Implicit>, Shared<Curve>, Shared<Subdivision>, Shared<Csg>, Shared<PointCloud>>;

/// Whether the shape is held by value: it has a few numbers at most.
inline bool is_simple(const Shape& shape) {
  return std::visit(
      [](const auto& kind) { return std::is_trivially_copyable_v<std::decay_t<decltype(kind)>>; }, shape);
}

/// For std::visit: a set of lambdas as one.
template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace raywright
