#include "io/threemf/package.h"

#include <fmt/format.h>
#include <zip.h>

#include "base/words.h"

namespace raywright::threemf {
namespace {

constexpr size_t kPieceBytes = size_t{1} << 18;
/// Models shrink 5 to 20 times. Small parts may shrink as they like.
constexpr uint64_t kMostShrinking = 200;
constexpr uint64_t kSmallArchiveBytes = uint64_t{256} << 20;

}  // namespace

std::string part_key(std::string_view name) {
  std::string key = lower_case(percent_decoded(name));
  std::ranges::replace(key, '\\', '/');
  return key.erase(0, key.starts_with("./") ? 2 : key.find_first_not_of('/'));
}

Package::Package(std::string_view bytes, std::string file) : bytes_(bytes), file_(std::move(file)) {
  zip_t* archive = idle_.emplace_back(borrow_archive()).get();
  const uint64_t limit = std::clamp(kMostShrinking * bytes.size(), kSmallArchiveBytes, kMaxUnpackedBytes);
  uint64_t total = 0;
  zip_stat_t entry{};
  for (uint64_t i = 0; zip_stat_index(archive, i, 0, &entry) == 0; ++i) {
    // No part may unpack to more than its entry says, so these sizes bound the work.
    if (entry.size > limit - total) {
      throw Error(file_,
                  fmt::format("the archive unpacks to more than the limit of {} MiB for one of its size",
                              limit >> 20));
    }
    total += entry.size;
    entries_[part_key(entry.name)] = {entry.name, i, entry.size};
  }
}

Package::Archive Package::borrow_archive() const {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    Archive archive = std::move(idle_.back());
    idle_.pop_back();
    return archive;
  }
  zip_source_t* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  Archive archive(zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (archive) return archive;
  zip_source_free(source);
  throw Error(file_, bytes_.starts_with("PK")
                         ? "the file is truncated or damaged: its ZIP directory cannot be read"
                         : "this is not a 3MF file, which is a ZIP archive");
}

std::string Package::first_ending_in(std::string_view suffix) const {
  for (const auto& [key, entry] : entries_) {
    if (key.ends_with(suffix)) return entry.name;
  }
  return {};
}

std::string Package::place(std::string_view part) const {
  return file_ + ": " + printable(part.substr(part.starts_with('/') ? 1 : 0, 200));
}

const Package::Entry& Package::entry_of(std::string_view part) const {
  const auto found = entries_.find(part_key(part));
  if (found == entries_.end()) throw Error(place(part) + " is missing from the archive");
  return found->second;
}

void Package::stream(std::string_view part, const std::function<void(std::string_view)>& take) const {
  const Entry& entry = entry_of(part);
  Archive archive = borrow_archive();
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> packed(zip_fopen_index(archive.get(), entry.number, 0),
                                                           zip_fclose);
  if (!packed) throw Error(place(part) + " cannot be unpacked: " + zip_strerror(archive.get()));
  std::vector<char> piece(std::min<uint64_t>(entry.size + 1, kPieceBytes));
  uint64_t total = 0;
  while (const int64_t size = zip_fread(packed.get(), piece.data(), piece.size())) {
    if (size < 0) throw Error(place(part) + " is damaged: " + zip_file_strerror(packed.get()));
    total += size;
    if (total > entry.size) throw Error(place(part) + " is damaged: it is longer than the archive says");
    take({piece.data(), static_cast<size_t>(size)});
  }
  packed.reset();
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(archive));
}

std::string Package::read(std::string_view part) const {
  if (entry_of(part).size > kMaxWholePartBytes)
    throw Error(fmt::format("{} is larger than the limit of {} GiB", place(part), kMaxWholePartBytes >> 30));
  std::string bytes;
  stream(part, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

}  // namespace raywright::threemf
