// The threads and the device, in a process where other work may want them too.
#pragma once

#include "job/request.h"

namespace raywright {

/// Runs `work` on that many threads, or with 0 on all, once the request's device is free.
void with_resources(const Request& request, int threads, const std::function<void()>& work);

}  // namespace raywright
