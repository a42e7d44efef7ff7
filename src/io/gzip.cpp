#include "io/gzip.h"

#include <zlib.h>

#include <climits>
#include <memory>

namespace raywright {

// libdeflate is faster, but needs the size beforehand, and cannot tell a cut-off file from a damaged one.
std::string unpack_gzip(std::string_view packed, UnpackingLimit limit, const std::string& file) {
  constexpr int kWithGzipHeader = 16;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + kWithGzipHeader) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
  std::string bytes, piece(size_t{1} << 18, 0);
  while (true) {
    const size_t offered = std::min<size_t>(packed.size(), UINT_MAX);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.avail_in = offered;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    const int status = inflate(&stream, Z_NO_FLUSH);
    if (status == Z_BUF_ERROR) throw Error(file, "the file is truncated: its gzip stream does not end");
    if (status != Z_OK && status != Z_STREAM_END)
      throw Error(file, std::string("the gzip stream is damaged: ") +
                            (stream.msg != nullptr ? stream.msg : zError(status)));
    packed.remove_prefix(offered - stream.avail_in);
    const size_t count = piece.size() - stream.avail_out;
    if (count > limit.bytes - bytes.size()) limit.refuse(file);
    bytes.append(piece, 0, count);
    if (status != Z_STREAM_END) continue;
    // As gzip itself does, we pass over padding after the last member.
    if (!packed.starts_with(kGzipSignature.front())) return bytes;
    inflateReset(&stream);
  }
}

}  // namespace raywright
