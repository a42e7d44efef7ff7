// A stream of pieces that are worked on side by side, but started and finished in order.
#pragma once

#include <functional>
#include <vector>

#include "base/parallel.h"

namespace raywright {

/// As run_pipeline, with each piece known by a number below `slots`, which no other has while it is under
/// way.
void run_pipeline_in_slots(size_t slots, const std::function<bool(size_t)>& start,
                           const std::function<void(size_t)>& work,
                           const std::function<void(size_t)>& finish);

/// Takes pieces through three stages until `start` returns false. Only `work` runs on several at once. A few
/// Pieces are used over and over, so memory does not grow with the stream. Of the exceptions from `work` and
/// `finish`, the earliest piece's is thrown.
template <typename Piece, typename Start, typename Work, typename Finish>
void run_pipeline(const Start& start, const Work& work, const Finish& finish) {
  std::vector<Piece> pieces(2 * static_cast<size_t>(thread_count()));
  run_pipeline_in_slots(
      pieces.size(), [&](size_t i) { return start(pieces[i]); }, [&](size_t i) { work(pieces[i]); },
      [&](size_t i) { finish(pieces[i]); });
}

}  // namespace raywright
