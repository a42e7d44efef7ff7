#include "base/digest.h"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <fstream>
#include <vector>

namespace raywright {

uint64_t digest(std::string_view bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

std::optional<uint64_t> digest_of_file(const std::filesystem::path& path) {
  std::error_code unreadable;
  if (!is_regular_file(path, unreadable)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk(size_t{1} << 16);
  XXH3_state_t state{};
  XXH3_64bits_reset(&state);
  while (file.read(chunk.data(), std::ssize(chunk)).gcount() > 0)
    XXH3_64bits_update(&state, chunk.data(), static_cast<size_t>(file.gcount()));
  return file.eof() ? std::optional(XXH3_64bits_digest(&state)) : std::nullopt;
}

}  // namespace raywright
