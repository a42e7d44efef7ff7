#include "io/mitsuba/mesh_files.h"

#include <fmt/core.h>
#include <zlib.h>

#include <climits>

#include "io/bytes.h"
#include "io/interchange/parameters.h"
#include "io/mesh_assembly.h"
#include "scene/model_limits.h"

namespace raywright::mitsuba {
namespace {

/// Unpacks a zlib stream as far as it is asked to, so that memory follows the file and not its counts.
class Inflater {
 public:
  explicit Inflater(std::string_view packed) : left_(UnpackingLimit::for_file_of(packed.size()).bytes) {
    if (inflateInit(&stream_) != Z_OK) throw std::bad_alloc();
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream_.avail_in = std::min<size_t>(packed.size(), UINT_MAX);
  }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  template <typename T>
  T next() {
    if (unread_.size() < sizeof(T)) refill(sizeof(T));
    const T value = number_at<T>(unread_.data());
    unread_.remove_prefix(sizeof(T));
    return value;
  }

 private:
  void refill(size_t wanted) {
    const size_t kept = unread_.size();
    std::ranges::copy(std::string(unread_), buffer_.begin());
    stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data() + kept);
    stream_.avail_out = std::min(buffer_.size() - kept, left_);
    const size_t room = stream_.avail_out;
    const int status = inflate(&stream_, Z_SYNC_FLUSH);
    left_ -= room - stream_.avail_out;
    unread_ = {buffer_.data(), kept + room - stream_.avail_out};
    if ((status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) || unread_.size() < wanted)
      throw Error("the mesh is damaged or truncated, or unpacks to too much");
  }

  z_stream stream_{};
  size_t left_;
  std::string buffer_ = std::string(size_t{1} << 16, 0);
  std::string_view unread_;
};

/// From the table at the file's end.
std::string_view serialized_part(std::string_view bytes, uint32_t index, size_t offset_size) {
  if (index == 0) return bytes;
  const size_t count = number_at<uint32_t>(&bytes[bytes.size() - 4]);
  if (index >= count)
    throw Error(fmt::format("'shape_index' is {}, but the file has {} meshes", index, count));
  if (count * offset_size + 4 > bytes.size()) throw Error("its table of meshes is damaged");
  const char* entry = &bytes[bytes.size() - 4 - (count - index) * offset_size];
  const uint64_t offset = offset_size == 8 ? number_at<uint64_t>(entry) : number_at<uint32_t>(entry);
  if (offset > bytes.size() - 4) throw Error("its table of meshes is damaged");
  return bytes.substr(offset);
}

Strands binary_strands(std::string_view bytes, double radius) {
  Strands strands(1);
  while (bytes.size() >= 3 * sizeof(float)) {
    const auto at = [&](size_t i) { return number_at<float>(&bytes[i * sizeof(float)]); };
    const bool starts_strand = std::isinf(at(0));
    if (starts_strand) {
      strands.emplace_back();
    } else if (const Vec3d point{at(0), at(1), at(2)}; is_usable(point)) {
      strands.back().push_back({point, radius});
    }
    bytes.remove_prefix((starts_strand ? 1 : 3) * sizeof(float));
  }
  return strands;
}

}  // namespace

Mesh decode_serialized(std::string_view bytes, uint32_t index) {
  enum Flag : uint16_t { kNormals = 1, kUvs = 2, kColors = 8, kDoubles = 0x2000 };
  constexpr uint16_t kSignature = 0x041C;
  if (bytes.size() < 8 || number_at<uint16_t>(bytes.data()) != kSignature)
    throw Error("this is no serialized mesh");
  const int version = number_at<uint16_t>(&bytes[2]);
  if (version != 3 && version != 4)
    throw Error(fmt::format("it is of version {}, and only 3 and 4 are read", version));
  Inflater stream(serialized_part(bytes, index, version == 4 ? 8 : 4).substr(4));
  const auto flags = stream.next<uint32_t>();
  for (bool is_in_name = version == 4; is_in_name;) is_in_name = stream.next<char>() != 0;
  const auto vertices = stream.next<uint64_t>(), triangles = stream.next<uint64_t>();
  check_limit(vertices, kMaxVertices, "vertices");
  check_limit(triangles, kMaxTriangles, "triangles");
  const auto real = [&] { return (flags & kDoubles) != 0 ? stream.next<double>() : stream.next<float>(); };
  const auto small = [&] {
    const double value = real();
    return std::abs(value) <= kMaxCoordinate ? static_cast<float>(value) : 0;
  };
  const auto read = [&](auto& values, bool is_there, const auto& next) {
    for (size_t i = 0; is_there && i < vertices; ++i) values.push_back(next());
  };
  Mesh mesh;
  read(mesh.positions, true, [&] { return Vec3d{real(), real(), real()}; });
  read(mesh.normals.values, (flags & kNormals) != 0, [&] { return usable_normal({real(), real(), real()}); });
  read(mesh.uvs.values, (flags & kUvs) != 0, [&] { return Vec2f{small(), small()}; });
  read(mesh.colors.values, (flags & kColors) != 0, [&] {
    return min(max(Color{small(), small(), small()}, Color{}), Color::all(1));
  });
  for (size_t i = 0; i < 3 * triangles; ++i) {
    if (mesh.corners.emplace_back(stream.next<uint32_t>()) >= vertices)
      throw Error(
          fmt::format("vertex index {} is out of range: there are {}", mesh.corners.back(), vertices));
  }
  return mesh;
}

Strands decode_strands(std::string_view bytes, std::optional<double> radius) {
  constexpr std::string_view kSignature = "BINARY_HAIR";
  if (radius && bytes.starts_with(kSignature))
    return binary_strands(bytes.substr(std::min(kSignature.size() + 4, bytes.size())), *radius);
  Strands strands(1);
  for (size_t line = 1; !bytes.empty(); ++line) {
    const size_t end = std::min(bytes.find_first_of("\r\n"), bytes.size());
    const std::vector<double> row = naming_file(
        fmt::format("line {}", line), [&] { return interchange::numbers_in(bytes.substr(0, end)); });
    if (row.size() == (radius ? 3 : 4) && radius.value_or(row.back()) >= 0) {
      strands.back().push_back({{row[0], row[1], row[2]}, radius.value_or(row.back())});
    } else if (!row.empty()) {
      throw Error(fmt::format("line {} must be x, y and z{}", line, radius ? "" : ", and a radius"));
    } else if (!strands.back().empty()) {
      strands.emplace_back();
    }
    bytes.remove_prefix(std::min(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1), bytes.size()));
  }
  return strands;
}

}  // namespace raywright::mitsuba
