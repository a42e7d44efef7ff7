// What a set of files held, for checkpoints and for messages between processes.
#pragma once

#include <map>

#include "base/packing.h"

namespace raywright {

/// Digests, by the files' absolute paths.
using FileDigests = std::map<std::string, uint64_t>;

inline void pack_digests(const FileDigests& digests, Packer& packer) {
  packer.put(uint64_t{digests.size()});
  for (const auto& [path, digest] : digests) packer.put_list(path).put(digest);
}

inline FileDigests unpack_digests(Unpacker& unpacker) {
  FileDigests digests;
  for (auto count = unpacker.get<uint64_t>(); count > 0; --count) {
    const std::string path(unpacker.get_text());
    digests[path] = unpacker.get<uint64_t>();
  }
  return digests;
}

}  // namespace raywright
