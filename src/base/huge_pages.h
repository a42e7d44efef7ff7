// Large arrays in huge pages, which are quicker to fault in and to read at random.
#pragma once

#include <cstddef>
#include <vector>

namespace raywright {

/// For memory that has not been touched yet. It is only advice, which the system may refuse.
void prefer_huge_pages(void* start, size_t size);

template <typename Array>
void reserve_in_huge_pages(Array& array, size_t count) {
  array.reserve(count);
  prefer_huge_pages(array.data(), count * sizeof(*array.data()));
}

template <typename T>
std::vector<T> huge_page_vector(size_t count, const T& value = {}) {
  std::vector<T> values;
  reserve_in_huge_pages(values, count);
  values.assign(count, value);
  return values;
}

}  // namespace raywright
