// Whole files, in and out. Errors name the file and the system's reason.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace raywright {

std::string read_file(const std::filesystem::path& path);

/// Sets `bytes` to exactly `count` bytes from `offset`, of a file that is known to have them.
void read_file_part(const std::filesystem::path& path, size_t offset, size_t count, std::string& bytes);

/// Throws the error that write_file would, as far as that can be known, and leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Writes the file whole or not at all, making missing folders. A failure leaves an earlier file as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace raywright
