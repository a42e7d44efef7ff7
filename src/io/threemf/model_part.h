// A model part of a 3MF file, as it is written.
#pragma once

#include "io/threemf/resources.h"
#include "math/transform.h"
#include "scene/shapes.h"

namespace raywright::threemf {

inline constexpr size_t kMaxBeams = 10'000'000;

/// A build item or a component: an object, placed.
struct Reference {
  /// Empty for the part that holds the reference.
  std::string part;
  uint32_t object;
  Transform transform;
};

struct Lattice {
  enum class Cap : uint8_t { kSphere, kHemisphere, kButt };

  struct Beam {
    std::array<uint32_t, 2> vertices;
    std::array<double, 2> radii;
    std::array<Cap, 2> caps;
    Property property;
  };

  struct Ball {
    double radius;
    Property property;
  };

  std::vector<Beam> beams{};
  /// By vertex.
  std::map<uint32_t, Ball> balls{};
  /// For every end of a beam that has no ball of its own.
  std::optional<Ball> ball_everywhere{};
  /// Shorter beams do not count.
  double least_length = 0;
  /// What the lattice is intersected with, or has taken away.
  std::optional<Csg::Operation> clipping{};
  uint32_t clipping_object = kNoId;
};

/// What a slicer's brush left on a triangle.
struct PaintCode {
  size_t triangle;
  std::string digits;
};

struct Object {
  std::string name;
  /// Whether its type says that it is not to be made.
  bool is_other = false;
  Property property;

  std::vector<Vec3d> positions;
  /// Three to a triangle, and in range.
  std::vector<uint32_t> corners;
  /// Of the triangles, as far as the last that has its own.
  std::vector<Property> properties;
  /// In the order of the triangles.
  std::vector<PaintCode> paint;
  std::optional<Lattice> lattice;

  std::vector<Reference> components;
  /// If set, the components are its operands.
  std::optional<Csg::Operation> operation;

  size_t triangle_count() const { return corners.size() / 3; }
  const Property& property_of(size_t triangle) const {
    return triangle < properties.size() ? properties[triangle] : property;
  }
};

struct Unit {
  std::string_view name, symbol;
  double metres;
};

inline constexpr Unit kMillimetre{"millimeter", "mm", 1e-3};

struct ModelPart {
  /// "file: part", for messages.
  std::string place;
  Unit unit;
  Resources resources{};
  std::map<uint32_t, Object> objects{};
  std::vector<Reference> items{};
};

/// `unit` holds unless the part names another.
ModelPart read_model_part(const Package& package, std::string_view name, Unit unit = kMillimetre);

/// The name of the part that holds the build.
std::string find_root_part(const Package& package);

}  // namespace raywright::threemf
