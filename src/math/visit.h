// std::visit for the kernel.
#pragma once

#include <cstddef>
#include <variant>

#include "math/kernel.h"

namespace raywright {

/// Past 11 kinds, std::visit calls through a table that a GPU does not have, and nvcc compiles that to a
/// trap.
template <size_t kFirst = 0, typename Visitor, typename... Kinds>
RW_KERNEL auto visit_kind(const Visitor& visitor, const std::variant<Kinds...>& any) {
  if constexpr (kFirst + 1 < sizeof...(Kinds)) {
    if (any.index() != kFirst) return visit_kind<kFirst + 1>(visitor, any);
  }
  if (any.index() != kFirst) __builtin_unreachable();
  return visitor(*std::get_if<kFirst>(&any));
}

}  // namespace raywright
