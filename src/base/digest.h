// Hashes that tell whether bytes have changed: XXH3, of 64 bits.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace raywright {

uint64_t digest(std::string_view bytes);

/// Nothing unless it is a plain file that can be read.
std::optional<uint64_t> digest_of_file(const std::filesystem::path& path);

}  // namespace raywright
