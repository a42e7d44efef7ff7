// Whole files, in and out. Errors name the file and the system's reason.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace raywright {

std::string read_file(const std::filesystem::path& path);

/// Sets `bytes` to exactly `count` bytes from `offset`, of a file that is known to have them.
void read_file_part(const std::filesystem::path& path, size_t offset, size_t count, std::string& bytes);

/// Absolute, and with no `.` or `..`. Links are not followed.
std::filesystem::path full_path(const std::filesystem::path& path);

/// Whether anything has this name, even a link to nothing.
bool is_taken(const std::filesystem::path& path);

/// Those of a folder's entries, in no order. None if it cannot be listed.
std::vector<std::string> names_starting_with(const std::filesystem::path& folder, std::string_view start);

/// Makes the folder and any above it. Returns false if its name is taken.
bool make_new_folder(const std::filesystem::path& path);

/// Throws the error that write_file would, as far as that can be known, and leaves nothing behind.
void check_writable(const std::filesystem::path& path);

/// Writes the file whole or not at all, making missing folders. A failure leaves an earlier file as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Adds to the end of a file, which is made if it is missing, and may not be a link. A failure or a crash may
/// leave some of the bytes there.
void append_to_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace raywright
