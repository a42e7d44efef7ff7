#include "io/zip_archive.h"

#include <zip.h>

#include "base/words.h"

namespace raywright {

ZipArchive::ZipArchive(std::string_view bytes, UnpackingLimit limit, std::string file, std::string kind)
    : bytes_(bytes), file_(std::move(file)), kind_(std::move(kind)) {
  zip_t* archive = idle_.emplace_back(borrow_handle()).get();
  uint64_t total = 0;
  zip_stat_t entry{};
  for (uint64_t i = 0; zip_stat_index(archive, i, 0, &entry) == 0; ++i) {
    // No entry may unpack to more than it says, so these sizes bound the work.
    if (entry.size > limit.bytes - total) limit.refuse(file_);
    total += entry.size;
    entries_.push_back({entry.name, i, entry.size});
  }
}

ZipArchive::Handle ZipArchive::borrow_handle() const {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    Handle handle = std::move(idle_.back());
    idle_.pop_back();
    return handle;
  }
  zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  Handle handle(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (handle) return handle;
  zip_source_free(source);
  throw Error(file_, bytes_.starts_with("PK")
                         ? "the file is truncated or damaged: its ZIP directory cannot be read"
                         : "this is not " + kind_);
}

std::string ZipArchive::place(std::string_view name) const {
  return file_ + ": " + printable(name.substr(name.starts_with('/') ? 1 : 0, 200));
}

void ZipArchive::stream(const Entry& entry, const std::function<void(std::string_view)>& take) const {
  constexpr size_t kPieceBytes = size_t{1} << 18;
  Handle handle = borrow_handle();
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> packed(zip_fopen_index(handle.get(), entry.number, 0),
                                                           zip_fclose);
  if (!packed) throw Error(place(entry.name) + " cannot be unpacked: " + zip_strerror(handle.get()));
  std::vector<char> piece(std::min<uint64_t>(entry.size + 1, kPieceBytes));
  uint64_t total = 0;
  while (const int64_t size = zip_fread(packed.get(), piece.data(), piece.size())) {
    if (size < 0) throw Error(place(entry.name) + " is damaged: " + zip_file_strerror(packed.get()));
    total += size;
    if (total > entry.size)
      throw Error(place(entry.name) + " is damaged: it is longer than the archive says");
    take({piece.data(), static_cast<size_t>(size)});
  }
  packed.reset();
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(handle));
}

std::string ZipArchive::read(const Entry& entry) const {
  std::string bytes;
  stream(entry, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace raywright
