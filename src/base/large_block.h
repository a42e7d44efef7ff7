// Memory for large arrays that are read at random.
#pragma once

#include <cstddef>
#include <utility>

namespace raywright {

/// Page-aligned bytes, not initialised. A large block lies in huge pages where the system grants them, which
/// spares most misses in the address cache, and grows without being copied.
class LargeBlock {
 public:
  LargeBlock() = default;
  explicit LargeBlock(size_t size) { grow(size); }
  LargeBlock(LargeBlock&& other) noexcept { *this = std::move(other); }
  LargeBlock& operator=(LargeBlock&& other) noexcept;
  LargeBlock(const LargeBlock&) = delete;
  LargeBlock& operator=(const LargeBlock&) = delete;
  ~LargeBlock();

  std::byte* data() { return data_; }
  const std::byte* data() const { return data_; }
  size_t size() const { return size_; }

  /// Adds bytes at the end. The contents stay, but may move. Throws std::bad_alloc.
  void grow(size_t added);

 private:
  void reserve(size_t capacity);

  std::byte* data_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace raywright
