// Whether an MPI launcher started this process.
#pragma once

#include <cstdint>

namespace raywright {

enum class Launch : uint8_t {
  kAlone,
  /// It is one of several that the launcher started.
  kAsRank,
  /// A rank started it. The other ranks may be doing anything, so joining them could wait for ever.
  kByRank,
};

/// Call it before any thread is started.
Launch how_launched();

}  // namespace raywright
