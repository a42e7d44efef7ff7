#include "base/pipeline.h"

#include <tbb/parallel_pipeline.h>

#include <exception>

namespace raywright {

void run_pipeline_in_slots(size_t slots, const std::function<bool(size_t)>& start,
                           const std::function<void(size_t)>& work,
                           const std::function<void(size_t)>& finish) {
  std::vector<std::exception_ptr> failures(slots);
  size_t started = 0;
  const auto first_stage = [&](tbb::flow_control& flow) {
    const size_t slot = started++ % slots;
    if (!start(slot)) flow.stop();
    return slot;
  };
  const auto middle_stage = [&](size_t slot) {
    try {
      work(slot);
    } catch (...) {
      failures[slot] = std::current_exception();
    }
    return slot;
  };
  const auto last_stage = [&](size_t slot) {
    if (failures[slot]) std::rethrow_exception(failures[slot]);
    finish(slot);
  };
  tbb::parallel_pipeline(slots,
                         tbb::make_filter<void, size_t>(tbb::filter_mode::serial_in_order, first_stage) &
                             tbb::make_filter<size_t, size_t>(tbb::filter_mode::parallel, middle_stage) &
                             tbb::make_filter<size_t, void>(tbb::filter_mode::serial_in_order, last_stage));
}

}  // namespace raywright
