// The words in which a shape, material, texture, light or option declares its parameters, once, beside its
// code. scene/builder/schema.h reads values by them, and the help and the reference are made from them.
#pragma once

#include <limits>
#include <string_view>

namespace raywright {

/// Of something that can be made, such as a sphere.
struct Heading {
  std::string_view name, help{};
};

/// Of one parameter.
struct Key {
  /// For `position`: it stands for all the items that have no name.
  static constexpr int kAllItems = -1;

  std::string_view name, help{};
  /// From 1, for one that is given by its place. Its name is then only for people.
  int position = 0;
  /// For an option: what help calls its value, if its type does not say enough.
  std::string_view placeholder{};
};

struct NumberRange {
  double least, most;
  /// If "a number from least to most" would not do.
  std::string_view phrase{};
};

/// The square of a greater coordinate would not fit a float.
inline constexpr double kMaxCoordinate = 1e18;
inline constexpr double kLeastPositive = std::numeric_limits<double>::min();

inline constexpr NumberRange kAnyNumber{-kMaxCoordinate, kMaxCoordinate, "a finite number"};
inline constexpr NumberRange kPositiveNumber{kLeastPositive, kMaxCoordinate, "a positive number"};
inline constexpr NumberRange kZeroOrMore{0, kMaxCoordinate, "a number that is not negative"};
inline constexpr NumberRange kZeroToOne{0, 1};

}  // namespace raywright
