// What the rest of the interface is written in.
#pragma once

#include <stdexcept>
#include <string_view>

/// The library exports only what is marked with this.
#define RAYWRIGHT_API __attribute__((visibility("default")))

namespace rw {

/// Bad input or a failure. The message reads "file:line: cause", as far as the place is known. The library
/// never prints and never exits; want of memory is std::bad_alloc.
class RAYWRIGHT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A point or a direction, in a scene's own axes and units.
struct Vector {
  double x = 0, y = 0, z = 0;

  bool operator==(const Vector&) const = default;
};

/// Linear, with the primaries of sRGB.
struct Color {
  float r = 0, g = 0, b = 0;

  bool operator==(const Color&) const = default;
};

/// Of the library that is running, such as "0.1.0".
RAYWRIGHT_API std::string_view version();

}  // namespace rw
