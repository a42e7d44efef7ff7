// Large arrays in huge pages, which are quicker to fault in and to read at random.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace raywright {

/// For memory that has not been touched yet. It is only advice, which the system may refuse.
void prefer_huge_pages(void* start, size_t size);

/// Has all threads ask for the pages, as clearing them takes the system longer than filling them takes us.
void fault_in(void* start, size_t size);

template <typename Array>
void reserve_in_huge_pages(Array& array, size_t count) {
  array.reserve(count);
  prefer_huge_pages(array.data(), count * sizeof(*array.data()));
}

/// For an array that will be filled at once.
template <typename Array>
void reserve_to_fill(Array& array, size_t count) {
  reserve_in_huge_pages(array, count);
  fault_in(array.data(), count * sizeof(*array.data()));
}

template <typename T>
std::vector<T> huge_page_vector(size_t count, T value = {}) {
  std::vector<T> values;
  reserve_to_fill(values, count);
  // A compiler would write a small struct field by field, and a run of them is copied much faster.
  constexpr size_t kRun = 1 + 4096 / sizeof(T);
  const std::vector<T> run(std::min(count, kRun), value);
  while (values.size() < count)
    values.insert(values.end(), run.begin(),
                  run.begin() + static_cast<ptrdiff_t>(std::min(kRun, count - values.size())));
  return values;
}

}  // namespace raywright
