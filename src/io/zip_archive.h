// Reading the entries of a ZIP archive in memory.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "io/unpacking_limit.h"

struct zip;

namespace raywright {

inline constexpr std::string_view kZipSignature = "PK\3\4";

/// Several threads may read entries at once.
class ZipArchive {
 public:
  struct Entry {
    std::string name;
    uint64_t number, size;
  };

  /// The bytes must outlive the archive. Errors name `file`, and say that it is not `kind` if it is no ZIP.
  ZipArchive(std::string_view bytes, UnpackingLimit limit, std::string file, std::string kind);

  const std::vector<Entry>& entries() const { return entries_; }

  /// Unpacks an entry a piece at a time.
  void stream(const Entry& entry, const std::function<void(std::string_view)>& take) const;
  std::string read(const Entry& entry) const;

  /// "file: name", for messages.
  std::string place(std::string_view name) const;

 private:
  using Handle = std::unique_ptr<zip, void (*)(zip*)>;

  /// A handle serves one thread at a time, and is slow to open if there are many entries, so idle ones are
  /// kept.
  Handle borrow_handle() const;

  std::string_view bytes_;
  std::string file_, kind_;
  std::vector<Entry> entries_;
  mutable std::mutex mutex_;
  mutable std::vector<Handle> idle_;
};

}  // namespace raywright
