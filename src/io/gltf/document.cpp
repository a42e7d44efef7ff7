#include "io/gltf/document.h"

#include <fmt/format.h>

#include <utility>

#include "io/bytes.h"
#include "io/gltf/compression.h"
#include "io/text.h"
#include "scene/model_limits.h"

namespace raywright::gltf {
namespace {

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

Chunks split_glb(std::string_view bytes) {
  constexpr size_t kFileHeader = 12, kChunkHeader = 8;
  if (bytes.size() < kFileHeader + kChunkHeader) throw Error("the file is truncated in its header");
  if (const auto version = number_at<uint32_t>(&bytes[4]); version != 2)
    throw Error(fmt::format("this is a GLB of version {}; only glTF 2.0 is read", version));

  // The header's own length is not needed, and some exporters get it wrong.
  const size_t size = bytes.size();
  bytes.remove_prefix(kFileHeader);
  const auto next = [&](std::string_view type) -> std::optional<std::string_view> {
    if (bytes.size() < kChunkHeader || bytes.substr(4, 4) != type) return std::nullopt;
    const size_t length = number_at<uint32_t>(bytes.data());
    bytes.remove_prefix(kChunkHeader);
    if (length > bytes.size()) {
      throw Error(fmt::format("the file is truncated: it has {} bytes of at least {}", size,
                              size - bytes.size() + length));
    }
    return std::exchange(bytes, bytes.substr(length)).substr(0, length);
  };
  const auto json = next("JSON");
  if (!json) throw Error("the first chunk of this GLB is not JSON");
  return {*json, next({"BIN\0", 4})};
}

std::optional<std::string> base64_decoded(std::string_view text) {
  static constexpr auto kDigitValues = [] {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (size_t i = 0; i < kDigits.size(); ++i) values[kDigits[i]] = static_cast<int8_t>(i);
    return values;
  }();
  std::string bytes;
  bytes.reserve(text.size() / 4 * 3 + 2);
  uint32_t bits = 0, bit_count = 0;
  for (const char digit : text) {
    const int8_t value = kDigitValues[static_cast<uint8_t>(digit)];
    if (value < 0) {
      if (std::string_view("= \r\n").find(digit) == std::string_view::npos) return std::nullopt;
      continue;
    }
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count < 8) continue;
    bit_count -= 8;
    bytes += static_cast<char>(bits >> bit_count);
  }
  return bytes;
}

std::string data_of(const Json& uri) {
  const std::string_view text = uri.text();
  const size_t comma = text.find(',');
  if (comma == std::string_view::npos) uri.fail("is a data URI without data");
  if (!text.substr(0, comma).ends_with(";base64")) return percent_decoded(text.substr(comma + 1));
  std::optional<std::string> bytes = base64_decoded(text.substr(comma + 1));
  if (!bytes) uri.fail("is not valid base64");
  return std::move(*bytes);
}

}  // namespace

Document::Document(ModelFile& file) : file_(file), access_(file.path, file.options) {
  // The contents tell which form it has, whatever its name.
  if (file.bytes.starts_with("glTF")) {
    const Chunks chunks = naming_file(file.name(), [&] { return split_glb(file.bytes); });
    binary_chunk_ = chunks.binary;
    tree_ = Json::parse(chunks.json, file.name());
  } else {
    convert_to_utf8(file.bytes, file.name());
    tree_ = Json::parse(file.bytes, file.name());
    file.free_bytes();
  }
}

std::string_view Document::view(const Json& index) {
  const Json view = index.follow("bufferViews");
  const Json ratified = view.extension("KHR_meshopt_compression");
  const Json packed = ratified ? ratified : view.extension("EXT_meshopt_compression");
  if (!packed) return range_of_buffer(view);
  std::string& bytes = unpacked_views_[index.whole()];
  if (bytes.empty()) bytes = unpack_meshopt(packed, range_of_buffer(packed));
  return bytes;
}

std::string_view Document::resource(const Json& uri) {
  const std::string_view text = uri.text();
  if (equals_ignoring_case(text.substr(0, 5), "data:")) {
    std::string& bytes = embedded_[text];
    if (bytes.empty()) bytes = data_of(uri);
    return bytes;
  }
  if (text.starts_with("http://") || text.starts_with("https://"))
    throw Error(quote(text) + " is a web address, and nothing is downloaded");

  const std::filesystem::path folder = file_.path.parent_path();
  // Some exporters do not escape their names.
  std::error_code unreadable;
  const bool literal = access_.permits(folder / text) && exists(folder / text, unreadable);
  const std::filesystem::path path = access_.find(literal ? text : percent_decoded(text), folder);
  std::string& bytes = files_[canonical(path, unreadable)];
  if (bytes.empty()) bytes = access_.read(path);
  if (bytes.starts_with("version https://git-lfs"))
    throw Error(quote(text) + " is a Git LFS pointer; `git lfs pull` fetches the file");
  return bytes;
}

std::string_view Document::buffer(const Json& index) {
  const Json buffer = index.follow("buffers");
  if (const auto known = buffers_.find(index.whole()); known != buffers_.end()) return known->second;
  const Json uri = buffer["uri"];
  if (!uri && !(index.whole() == 0 && binary_chunk_))
    buffer.fail("is missing: it has no URI, and the file is truncated or has no binary chunk for it");
  const std::string_view bytes = uri ? resource(uri) : *binary_chunk_;
  if (const size_t length = buffer["byteLength"].whole(0); length > bytes.size()) {
    buffer.fail(fmt::format("is truncated: {} has {} bytes of {}",
                            uri && !uri.text().starts_with("data:") ? quote(uri.text()) : "it", bytes.size(),
                            length));
  }
  return buffers_[index.whole()] = bytes;
}

std::string_view Document::range_of_buffer(const Json& range) {
  const std::string_view bytes = buffer(range["buffer"]);
  const size_t offset = range["byteOffset"].whole(0), length = range["byteLength"].whole();
  if (offset + length > bytes.size()) range.fail("runs past the end of its buffer");
  return bytes.substr(offset, length);
}

void LimitCounter::spend(size_t count) {
  // Held down, so that the sum cannot overflow.
  spent_ += std::min(count, limit_ + 1);
  check_limit(spent_, limit_, things_);
}

}  // namespace raywright::gltf
