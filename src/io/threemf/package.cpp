#include "io/threemf/package.h"

#include <fmt/format.h>

#include "base/words.h"

namespace raywright::threemf {

std::string part_key(std::string_view name) {
  std::string key = lower_case(percent_decoded(name));
  std::ranges::replace(key, '\\', '/');
  return key.erase(0, key.starts_with("./") ? 2 : key.find_first_not_of('/'));
}

Package::Package(const ModelFile& file)
    : archive_(file.bytes, file.unpacking_limit(), file.name(), "a 3MF file, which is a ZIP archive") {
  for (const ZipArchive::Entry& entry : archive_.entries()) entries_[part_key(entry.name)] = &entry;
}

std::string Package::first_ending_in(std::string_view suffix) const {
  for (const auto& [key, entry] : entries_) {
    if (key.ends_with(suffix)) return entry->name;
  }
  return {};
}

const ZipArchive::Entry& Package::entry_of(std::string_view part) const {
  const auto found = entries_.find(part_key(part));
  if (found == entries_.end()) throw Error(place(part) + " is missing from the archive");
  return *found->second;
}

void Package::stream(std::string_view part, const std::function<void(std::string_view)>& take) const {
  archive_.stream(entry_of(part), take);
}

std::string Package::read(std::string_view part) const {
  if (entry_of(part).size > kMaxWholePartBytes)
    throw Error(fmt::format("{} is larger than the limit of {} GiB", place(part), kMaxWholePartBytes >> 30));
  return archive_.read(entry_of(part));
}

}  // namespace raywright::threemf
