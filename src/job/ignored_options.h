// Options that cannot take effect, each with the reason. They get warnings and not errors, since one command
// may serve many kinds of input. Options that only allow or forbid, such as --no-denoise, are always obeyed.
#pragma once

#include "job/job.h"
#include "job/output.h"

namespace raywright {

std::vector<std::string> ignored_picture_options(const Request& request, const Scene& scene);

/// `moving` is whether the output gets frames of a motion.
std::vector<std::string> ignored_output_options(const Job& job, const Scene& scene, const Output& output,
                                                bool moving);

}  // namespace raywright
