#include "scene/builder/knots.h"

#include <fmt/core.h>

namespace raywright {

std::vector<double> read_knots(const Value& list, size_t count, size_t degree) {
  if (list.size() != count + degree + 1) {
    list.fail_expecting(
        fmt::format("a list of {} for {} points of degree {}", count + degree + 1, count, degree));
  }
  std::vector<double> knots;
  list.each([&](const Value& item) {
    const double knot = item.number();
    if (!knots.empty() && knot < knots.back()) item.fail("is less than the knot before it");
    if (knots.size() > degree && knot == knots[knots.size() - degree - 1])
      item.fail(fmt::format("repeats a knot more than {} times, which is the degree plus 1", degree + 1));
    knots.push_back(knot);
  });
  if (knots[degree] == knots[count])
    list.fail(fmt::format("leave it no length: it runs from knot {} to knot {}", degree + 1, count + 1));
  return knots;
}

}  // namespace raywright
