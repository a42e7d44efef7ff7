#include "io/step/context.h"

#include <fmt/format.h>

#include "scene/model_limits.h"

namespace raywright::step {
namespace {

/// So many of an SI unit.
struct Unit {
  std::string_view base;
  double size = 1;
};

double size_of_prefix(const Value& prefix) {
  constexpr std::array<std::pair<std::string_view, double>, 9> kPrefixes{{{"PICO", 1e-12},
                                                                          {"NANO", 1e-9},
                                                                          {"MICRO", 1e-6},
                                                                          {"MILLI", 1e-3},
                                                                          {"CENTI", 1e-2},
                                                                          {"DECI", 1e-1},
                                                                          {"DECA", 1e1},
                                                                          {"HECTO", 1e2},
                                                                          {"KILO", 1e3}}};
  if (!prefix.is_given()) return 1;
  for (const auto& [name, size] : kPrefixes) {
    if (equals_ignoring_case(prefix.enumeration(), name)) return size;
  }
  prefix.fail("the unit's prefix is unknown");
}

/// An inch may be defined by centimetres, and a foot by inches.
Unit unit_of(Entity unit) {
  constexpr int kMostConversions = 16;
  double size = 1;
  for (int i = 0; unit.is("CONVERSION_BASED_UNIT"); ++i) {
    if (i == kMostConversions) unit.fail("the unit is defined by itself");
    const Entity measure = unit.as("CONVERSION_BASED_UNIT", 1)[1].entity().as("MEASURE_WITH_UNIT", 0);
    size *= measure[0].number();
    unit = measure[1].entity();
  }
  if (!unit.is("SI_UNIT")) return {};
  const Entity si = unit.as("SI_UNIT", 1);
  return {si[1].enumeration(), size * size_of_prefix(si[0])};
}

/// With this z, and an x as near to the other as it can be.
Transform axes_from(Vec3d z, Vec3d rough_x, Vec3d origin) {
  Vec3d y = cross(z, rough_x);
  if (!(length(y) > 1e-12)) y = cross(z, std::abs(z.x) < 0.9 ? Vec3d{1, 0, 0} : Vec3d{0, 1, 0});
  y = normalize(y);
  return {cross(y, z), y, z, origin};
}

}  // namespace

Unbuildable::Unbuildable(const Entity& entity, const std::string& cause)
    : Error(fmt::format("#{} {}", entity.id(), cause)) {}

Context::Context(const Entity& representation, Budget& budget) : budget_(&budget) {
  const Value reference = representation.as("REPRESENTATION", 0)[2];
  if (!reference.is_given() || !reference.entity().is("GLOBAL_UNIT_ASSIGNED_CONTEXT")) return;
  reference.entity().as("GLOBAL_UNIT_ASSIGNED_CONTEXT", 2)[0].each([&](const Value& item) {
    const auto [base, size] = unit_of(item.entity());
    if (!(size > 1e-30 && size < 1e30)) item.fail("a unit's size is absurd");
    if (equals_ignoring_case(base, "METRE")) millimetres_ = size * 1000;
    // Degrees come rounded to as few as four digits.
    if (equals_ignoring_case(base, "RADIAN"))
      radians_ = std::abs(size / radians(1) - 1) < 1e-3 ? radians(1) : size;
  });
}

double Context::length(const Value& value) const {
  const double own = value.number() * millimetres_;
  if (!(std::abs(own) <= kMaxCoordinate)) value.fail("a length is too great");
  return own;
}

Vec3d Context::coordinates(const Value& list) const {
  std::array<double, 3> numbers{};
  if (list.read(numbers) < 2) list.fail("expected the coordinates of a point");
  const Vec3d point = Vec3d{numbers[0], numbers[1], numbers[2]} * millimetres_;
  if (!is_usable(point)) list.fail("a coordinate is too great");
  return point;
}

Transform Context::placement(const Entity& entity) const {
  if (!entity.is("CARTESIAN_TRANSFORMATION_OPERATOR_3D")) {
    const Vec3d x = entity.is("AXIS1_PLACEMENT") ? Vec3d{} : direction(entity[3], {1, 0, 0});
    return axes_from(direction(entity[2], {0, 0, 1}), x, point(entity[1]));
  }
  // Exporters differ on how many names come first.
  const size_t names = std::max<size_t>(entity.size(), 5) - 5;
  const Entity own = entity.as("CARTESIAN_TRANSFORMATION_OPERATOR", names);
  const Value z = entity.as("CARTESIAN_TRANSFORMATION_OPERATOR_3D", names + 4)[0];
  Transform axes = axes_from(direction(z, {0, 0, 1}), direction(own[0], {1, 0, 0}), point(own[2]));
  if (dot(direction(own[1], axes.y), axes.y) < 0) axes.y = -axes.y;
  const double scale = own[3].is_given() ? own[3].number() : 1;
  if (!(scale > 1e-9 && scale < 1e9)) entity.fail("its scale is absurd");
  return axes * Transform::scaling(Vec3d::all(scale));
}

Vec3d direction(const Value& reference, Vec3d otherwise) {
  if (!reference.is_given()) return otherwise;
  std::array<double, 3> numbers{};
  reference.entity()[1].read(numbers);
  const Vec3d own = normalize(Vec3d{numbers[0], numbers[1], numbers[2]});
  return is_finite(own) && own != Vec3d{} ? own : otherwise;
}

}  // namespace raywright::step
