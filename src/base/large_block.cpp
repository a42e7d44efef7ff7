#include "base/large_block.h"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace raywright {
namespace {

constexpr std::align_val_t kPageAlignment{4096};
constexpr size_t kHugePageBytes = size_t{2} << 20;

/// Small blocks come from the heap, which needs no system call.
bool is_mapped(size_t capacity) {
  return capacity >= kHugePageBytes / 4;
}

std::byte* in_huge_pages(void* mapping, size_t bytes) {
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  madvise(mapping, bytes, MADV_HUGEPAGE);  // only advice, so a refusal is no failure
  return static_cast<std::byte*>(mapping);
}

std::byte* allocate(size_t bytes) {
  if (!is_mapped(bytes)) return static_cast<std::byte*>(operator new(bytes, kPageAlignment));
  return in_huge_pages(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                       bytes);
}

void release(std::byte* data, size_t bytes) {
  if (is_mapped(bytes)) {
    munmap(data, bytes);
  } else {
    operator delete(data, kPageAlignment);
  }
}

}  // namespace

LargeBlock& LargeBlock::operator=(LargeBlock&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  std::swap(capacity_, other.capacity_);
  return *this;
}

LargeBlock::~LargeBlock() {
  release(data_, capacity_);
}

void LargeBlock::grow(size_t added) {
  if (size_ + added > capacity_) reserve(std::max(size_ + added, capacity_ + capacity_ / 4));
  size_ += added;
}

void LargeBlock::reserve(size_t capacity) {
  if (is_mapped(capacity)) capacity = (capacity + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes;
  if (is_mapped(capacity_)) {
    data_ = in_huge_pages(mremap(data_, capacity_, capacity, MREMAP_MAYMOVE), capacity);
  } else {
    std::byte* larger = allocate(capacity);
    std::copy_n(data_, size_, larger);
    release(data_, capacity_);
    data_ = larger;
  }
  capacity_ = capacity;
}

}  // namespace raywright
