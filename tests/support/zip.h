// Writing ZIP archives and gzip files.
#pragma once

#include <fmt/format.h>
#include <libdeflate.h>

#include <map>
#include <memory>
#include <optional>

#include "support/bytes.h"

namespace raywright {

using PackageParts = std::map<std::string, std::string>;

struct ZipStyle {
  /// Whether sizes are kept in ZIP64 fields, as slicers keep them.
  bool is_wide = false;
  /// What the archive says of the size of each part, if not the truth.
  std::optional<uint64_t> claimed_size{};
};

inline std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> quick_compressor() {
  return {libdeflate_alloc_compressor(1), libdeflate_free_compressor};
}

inline std::string zipped(const PackageParts& parts, ZipStyle style = {}) {
  const auto two = [](size_t value) { return bytes_of(static_cast<uint16_t>(value)); };
  const auto four = [](size_t value) { return bytes_of(static_cast<uint32_t>(value)); };
  const auto compressor = quick_compressor();
  std::string body;
  std::string directory;
  for (const auto& [name, text] : parts) {
    std::string packed(libdeflate_deflate_compress_bound(compressor.get(), text.size()), 0);
    packed.resize(libdeflate_deflate_compress(compressor.get(), text.data(), text.size(), packed.data(),
                                              packed.size()));
    const uint64_t size = style.claimed_size.value_or(text.size());
    const std::string extra =
        style.is_wide ? two(1) + two(16) + bytes_of(size) + bytes_of<uint64_t>(packed.size()) : "";
    const std::string entry = two(45) + two(0) + two(8) + four(0) +
                              four(libdeflate_crc32(0, text.data(), text.size())) +
                              four(style.is_wide ? UINT32_MAX : packed.size()) +
                              four(style.is_wide ? UINT32_MAX : size) + two(name.size()) + two(extra.size());
    directory +=
        fmt::format("PK\1\2{}{}{}{}{}{}", two(45), entry, std::string(10, 0), four(body.size()), name, extra);
    body += fmt::format("PK\3\4{}{}{}{}", entry, name, extra, packed);
  }
  return body + directory + "PK\5\6" + four(0) + two(parts.size()) + two(parts.size()) +
         four(directory.size()) + four(body.size()) + two(0);
}

inline std::string gzipped(std::string_view bytes) {
  const auto compressor = quick_compressor();
  std::string packed(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), 0);
  packed.resize(
      libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(), packed.data(), packed.size()));
  return packed;
}

}  // namespace raywright
