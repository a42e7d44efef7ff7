// Timing the CUDA back end beside the CPU's on all cores.
#pragma once

#include <filesystem>
#include <span>

namespace raywright::bench {

/// Prints a Markdown table. Throws if their pictures differ.
void race_devices(int most_samples, std::span<const std::filesystem::path> inputs);

}  // namespace raywright::bench
