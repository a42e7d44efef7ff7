// An input is a package's parts, each after a line "--- NAME". Mutating the ZIP itself would only spoil its
// checksums, and a library reads that.
#include "harness.h"
#include "io/readers.h"
#include "support/zip.h"

void raywright::fuzz(std::string_view input) {
  constexpr std::string_view kMark = "--- ";
  PackageParts parts;
  while (input.starts_with(kMark)) {
    input.remove_prefix(kMark.size());
    const std::string_view part = input.substr(0, input.find(kMark));
    const std::string_view name = part.substr(0, part.find('\n'));
    parts[std::string(name)] = part.substr(std::min(name.size() + 1, part.size()));
    input.remove_prefix(part.size());
  }
  try_model(read_3mf, zipped(parts));
}
