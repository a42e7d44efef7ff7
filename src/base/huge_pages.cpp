#include "base/huge_pages.h"

#include <sys/mman.h>

#include <memory>

#include "base/parallel.h"

namespace raywright {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

}  // namespace

void prefer_huge_pages(void* start, size_t size) {
  if (std::align(kHugePage, kHugePage, start, size) != nullptr)
    madvise(start, size - size % kHugePage, MADV_HUGEPAGE);
}

void fault_in(void* start, size_t size) {
  if (std::align(kHugePage, 2 * kHugePage, start, size) == nullptr) return;
  // The caller may be in the midst of a task, with state of its thread's own.
  in_isolation([&] {
    parallel_for(size / kHugePage, 1, [&](size_t page) {
      madvise(static_cast<std::byte*>(start) + page * kHugePage, kHugePage, MADV_POPULATE_WRITE);
    });
  });
}

}  // namespace raywright
