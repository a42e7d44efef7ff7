// Dropping work that is no longer wanted, without each part of it having to ask.
#pragma once

#include <functional>

namespace raywright {

/// Runs `work`. Once `unwanted` is true, the parallel loops inside it throw, and the answer is false. Any
/// thread may ask, and it must then stay true. What it was changing is then left as any exception would leave
/// it.
bool unless_given_up(const std::function<bool()>& unwanted, const std::function<void()>& work);

}  // namespace raywright
