// Dropping work that is no longer wanted, without each part of it having to ask.
#pragma once

#include <functional>

namespace raywright {

/// Runs `work`. Once `unwanted` is true, the parallel loops inside it throw, and the answer is false. Any
/// thread may ask, and it must then stay true. What it was changing is then left as any exception would leave
/// it.
bool unless_given_up(const std::function<bool()>& unwanted, const std::function<void()>& work);

/// Throws as those loops do, if the calling thread's work is unwanted.
void stop_if_given_up();

/// Tells any thread whether the calling thread's work is unwanted, for as long as that work lasts.
std::function<bool()> give_up_test();

}  // namespace raywright
