#include "base/huge_pages.h"

#include <sys/mman.h>

#include <memory>

namespace raywright {

void prefer_huge_pages(void* start, size_t size) {
  constexpr size_t kHugePage = size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, size) != nullptr)
    madvise(start, size - size % kHugePage, MADV_HUGEPAGE);
}

}  // namespace raywright
