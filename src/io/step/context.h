// What reading a representation's geometry depends on.
#pragma once

#include <atomic>

#include "base/error.h"
#include "io/step/exchange_file.h"
#include "math/transform.h"

namespace raywright::step {

/// Geometry that is well formed but cannot be built. It costs only its face.
class Unbuildable : public Error {
 public:
  Unbuildable(const Entity& entity, const std::string& cause);
};

/// Limits how often entities are read, so that a small file cannot stand for endless work by referring to one
/// large entity many times. Any thread may use it.
class Budget {
 public:
  explicit Budget(const ExchangeFile& file) : left_(10'000'000 + static_cast<int64_t>(file.size())) {}

  void spend(size_t count, const Entity& on) {
    left_ -= static_cast<int64_t>(count);
    if (left_ < 0) on.fail("the file uses the same entities absurdly often");
  }

 private:
  std::atomic<int64_t> left_;
};

/// Gives lengths in millimetres, and angles in radians.
class Context {
 public:
  Context(const Entity& representation, Budget& budget);

  double length(const Value& value) const;
  double angle(const Value& value) const { return value.number() * radians_; }
  /// From a list of numbers, and from a CARTESIAN_POINT.
  Vec3d coordinates(const Value& list) const;
  Vec3d point(const Value& reference) const { return coordinates(reference.entity()[1]); }
  /// Of an AXIS1_PLACEMENT, an AXIS2_PLACEMENT_3D or a CARTESIAN_TRANSFORMATION_OPERATOR_3D.
  Transform placement(const Entity& entity) const;

  Budget& budget() const { return *budget_; }

 private:
  double millimetres_ = 1, radians_ = 1;
  Budget* budget_;
};

/// Of unit length; `otherwise` if it is not given, or zero.
Vec3d direction(const Value& reference, Vec3d otherwise);

}  // namespace raywright::step
