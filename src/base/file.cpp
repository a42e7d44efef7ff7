#include "base/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <system_error>
#include <vector>

#include "base/error.h"
#include "base/huge_pages.h"

namespace raywright {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFileBytes = size_t{16} << 30;
constexpr size_t kMaxStreamBytes = size_t{2} << 30;  // Lower, since only reading that far shows the size.
constexpr size_t kFirstReadBytes = size_t{1} << 16;

[[noreturn]] void fail(std::errc reason) {
  throw std::system_error(std::make_error_code(reason));
}

/// Passes on the result of a system call, or throws its error.
template <typename Result>
Result checked(Result result) {
  if (result < 0) fail(static_cast<std::errc>(errno));
  return result;
}

/// Runs `work`, and words the system's errors for the user.
template <typename Work>
auto naming_errors(const fs::path& path, std::string_view verb, const Work& work) {
  try {
    return work();
  } catch (const std::system_error& error) {
    throw Error(path.string(), fmt::format("cannot {}: {}", verb, error.code().message()));
  }
}

void check_size(const fs::path& path, size_t size, size_t limit) {
  if (size > limit)
    throw Error(path.string(), fmt::format("the file is over the limit of {} GiB", limit >> 30));
}

class OpenFile {
 public:
  OpenFile(const fs::path& path, int flags)
      : descriptor_(checked(open(path.c_str(), flags | O_CLOEXEC, 0666))) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(descriptor_); }

  /// 0 only at the end of the file.
  size_t read_some(char* bytes, size_t count) const {
    return checked(TEMP_FAILURE_RETRY(read(descriptor_, bytes, count)));
  }

  void seek(size_t offset) const { checked(lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET)); }

  void write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      bytes.remove_prefix(checked(TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()))));
    }
  }

  /// Waits for the disk, which may only now report that it is full.
  void flush() const { checked(fdatasync(descriptor_)); }

 private:
  int descriptor_;
};

/// Files and folders made on the way to a write, and removed again unless it succeeds.
class PartialOutputs {
 public:
  PartialOutputs() = default;
  PartialOutputs(const PartialOutputs&) = delete;
  PartialOutputs& operator=(const PartialOutputs&) = delete;
  ~PartialOutputs() {
    std::error_code ignored;
    std::for_each(made_.rbegin(), made_.rend(), [&](const fs::path& path) { fs::remove(path, ignored); });
  }

  void make_folders(const fs::path& folder) {
    fs::path partial;
    for (const fs::path& name : folder) {
      partial /= name;
      if (!fs::exists(partial) && fs::create_directory(partial)) made_.push_back(partial);
    }
  }

  /// Writes a new file in the target's folder. Its name is short, since the target's may be at the limit.
  fs::path make_file_beside(const fs::path& target, std::string_view bytes) {
    make_folders(target.parent_path());
    std::random_device random;
    fs::path path = target.parent_path() / fmt::format(".raywright-{:08x}{:08x}", random(), random());
    const OpenFile file(path, O_WRONLY | O_CREAT | O_EXCL);
    made_.push_back(path);
    // Some file systems, such as FAT, have no modes to keep.
    if (struct stat earlier{}; stat(target.c_str(), &earlier) == 0)
      chmod(path.c_str(), earlier.st_mode & 0777);
    file.write_all(bytes);
    if (!bytes.empty()) file.flush();
    return path;
  }

  void keep() { made_.clear(); }

 private:
  std::vector<fs::path> made_;
};

/// Where the bytes for a path belong.
struct Destination {
  fs::path path;
  bool is_stream;  ///< A pipe or device, which must be written into and not replaced.
};

Destination find_destination(fs::path path) {
  if (path.empty()) fail(std::errc::no_such_file_or_directory);
  const fs::file_status status = fs::status(path);  // Throws for a loop of links, so the walk below ends.
  if (fs::is_directory(status) || !path.has_filename()) fail(std::errc::is_a_directory);
  if (fs::exists(status)) checked(access(path.c_str(), W_OK));
  if (fs::is_other(status)) return {path, true};
  while (fs::is_symlink(path)) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    // A link there, such as the one behind /dev/stdout, stands for an open file and not for its name.
    if (folder.string().starts_with("/proc/")) return {path, true};
    path = folder / fs::read_symlink(path);
  }
  return {path, false};
}

}  // namespace

std::string read_file(const fs::path& path) {
  return naming_errors(path, "read", [&] {
    const OpenFile file(path, O_RDONLY);
    std::string bytes;
    const bool has_size = fs::is_regular_file(path);
    const size_t limit = has_size ? kMaxFileBytes : kMaxStreamBytes;
    // One spare byte lets a file reach its end without growing the buffer.
    size_t room = has_size ? fs::file_size(path) + 1 : kFirstReadBytes;
    for (size_t filled = 0;; room = std::max(2 * filled, kFirstReadBytes)) {
      check_size(path, room, limit);
      reserve_to_fill(bytes, room);
      bytes.resize(room);
      while (filled < room) {
        const size_t count = file.read_some(&bytes[filled], room - filled);
        if (count == 0) {
          bytes.resize(filled);
          return bytes;
        }
        filled += count;
      }
    }
  });
}

void read_file_part(const fs::path& path, size_t offset, size_t count, std::string& bytes) {
  check_size(path, count, kMaxFileBytes);
  bytes.resize(count);
  naming_errors(path, "read", [&] {
    const OpenFile file(path, O_RDONLY);
    file.seek(offset);
    for (size_t filled = 0; filled < count;) {
      const size_t added = file.read_some(&bytes[filled], count - filled);
      if (added == 0) throw Error(path.string(), "the file became shorter while it was being read");
      filled += added;
    }
  });
}

fs::path full_path(const fs::path& path) {
  return fs::absolute(path.empty() ? "." : path).lexically_normal();
}

bool is_taken(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

std::vector<std::string> names_starting_with(const fs::path& folder, std::string_view start) {
  std::vector<std::string> names;
  std::error_code unlisted;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, unlisted)) {
    std::string name = entry.path().filename();
    if (name.starts_with(start)) names.push_back(std::move(name));
  }
  return names;
}

bool make_new_folder(const fs::path& path) {
  return naming_errors(path, "write", [&] { return !is_taken(path) && fs::create_directories(path); });
}

void check_writable(const fs::path& path) {
  naming_errors(path, "write", [&] {
    const Destination destination = find_destination(path);
    if (destination.is_stream) return;
    PartialOutputs trial;
    trial.make_file_beside(destination.path, {});
    find_destination(path);  // A name that is too long shows only once its folder exists.
  });
}

void write_file(const fs::path& path, std::string_view bytes) {
  naming_errors(path, "write", [&] {
    const Destination destination = find_destination(path);
    if (destination.is_stream) {
      OpenFile(destination.path, O_WRONLY | O_APPEND).write_all(bytes);
      return;
    }
    PartialOutputs partial;
    fs::rename(partial.make_file_beside(destination.path, bytes), destination.path);
    partial.keep();
  });
}

void append_to_file(const fs::path& path, std::string_view bytes) {
  naming_errors(path, "write", [&] {
    const OpenFile file(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW);
    file.write_all(bytes);
    file.flush();
  });
}

}  // namespace raywright
