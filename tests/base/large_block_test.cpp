#include "base/large_block.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

namespace raywright {
namespace {

TEST(LargeBlock, KeepsItsContentsAndAlignmentAsItGrowsAndMoves) {
  LargeBlock block;
  std::vector<size_t> marks;
  for (size_t added = 1; added < 30'000'000; added *= 3) {
    block.grow(added);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(block.data()) % 4096, 0U);
    marks.push_back(block.size() - 1);
    block.data()[marks.back()] = static_cast<std::byte>(marks.size());
  }
  const LargeBlock moved = std::move(block);
  EXPECT_EQ(moved.size(), marks.back() + 1);
  for (size_t i = 0; i < marks.size(); ++i) EXPECT_EQ(moved.data()[marks[i]], static_cast<std::byte>(i + 1));
}

TEST(LargeBlock, ThrowsAndStaysAsItWasWhenMemoryRunsOut) {
  LargeBlock block(1);
  *block.data() = std::byte{7};
  EXPECT_THROW(block.grow(size_t{1} << 60), std::bad_alloc);
  EXPECT_EQ(block.size(), 1U);
  EXPECT_EQ(*block.data(), std::byte{7});
}

}  // namespace
}  // namespace raywright
