// Subdivision surfaces diced on demand, beside the same refined ahead.
#pragma once

#include <string>

namespace raywright::bench {

/// Returns the suite's report, in Markdown. `cage_file` may be empty, for a generated cage.
std::string run_subdivision_suite(const std::string& cage_file, int runs);

}  // namespace raywright::bench
