#include "base/give_up.h"

#include <gtest/gtest.h>

#include <atomic>

#include "base/parallel.h"

namespace raywright {
namespace {

TEST(GivingUp, EndsInnerLoopsOnAllThreadsAndNoLaterOnes) {
  std::atomic<int> steps = 0;
  const auto work = [&] {
    parallel_for(4, 1, [&](size_t) { parallel_for(1000, 1, [&](size_t) { ++steps; }); });
  };
  with_threads(4, [&] {
    EXPECT_FALSE(unless_given_up([&] { return steps >= 100; }, work));
    EXPECT_LT(steps.exchange(0), 100 + 4);
    work();
    EXPECT_TRUE(unless_given_up([] { return false; }, work));
  });
  EXPECT_EQ(steps, 8000);
}

}  // namespace
}  // namespace raywright
