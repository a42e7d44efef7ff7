// Archives for the fuzz targets. Mutating a ZIP itself would only spoil its checksums, and a library reads
// that.
#pragma once

#include "support/zip.h"

namespace raywright {

/// An input is an archive's entries, each after a line "--- NAME".
inline std::string zipped_input(std::string_view input) {
  constexpr std::string_view kMark = "--- ";
  PackageParts parts;
  while (input.starts_with(kMark)) {
    input.remove_prefix(kMark.size());
    const std::string_view part = input.substr(0, input.find(kMark));
    const std::string_view name = part.substr(0, part.find('\n'));
    parts[std::string(name)] = part.substr(std::min(name.size() + 1, part.size()));
    input.remove_prefix(part.size());
  }
  return zipped(parts);
}

}  // namespace raywright
