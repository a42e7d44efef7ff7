// Whole files, in and out. Errors name the file and the system's reason.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raywright {

std::string read_file(const std::filesystem::path& path);

/// Throws the error that write_file would, as far as that can be known, and leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Writes the file whole or not at all, making missing folders. A failure leaves an earlier file as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace raywright
