// STL. A file is several times the size of its mesh, so it is read in pieces.
#include <fmt/format.h>

#include "base/pipeline.h"
#include "io/bytes.h"
#include "io/mesh_assembly.h"
#include "io/stl_text.h"
#include "io/text.h"
#include "io/welder.h"
#include "scene/model_limits.h"

namespace raywright {
namespace {

// A binary file is a comment, a count and records. A record is a normal, three corners and an attribute.
constexpr size_t kCommentSize = 80;
constexpr size_t kHeaderSize = kCommentSize + 4;
constexpr size_t kVectorSize = 12;
constexpr size_t kAttributeOffset = 4 * kVectorSize;
constexpr size_t kRecordSize = kAttributeOffset + 2;

Vec3d vector_at(const char* bytes) {
  return {number_at<float>(bytes), number_at<float>(bytes + 4), number_at<float>(bytes + 8)};
}

size_t promised_count(std::string_view bytes) {
  return number_at<uint32_t>(&bytes[kCommentSize]);
}

bool has_promised_size(const ModelFile& file) {
  return file.size() >= kHeaderSize && file.size() == kHeaderSize + kRecordSize * promised_count(file.bytes);
}

/// The first word says nothing: many binary files start with "solid" too.
bool looks_like_text(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 4096);
  const std::string_view after_comment = start.substr(std::min(kCommentSize, start.size()));
  return find_ignoring_case(after_comment, "vertex") != std::string_view::npos ||
         std::ranges::none_of(start, [](unsigned char c) { return c < '\t'; });
}

std::string describe_counts(size_t promised, size_t present) {
  return fmt::format("the header promises {} triangles and {} are present", promised, present);
}

/// Writers that stream leave the count at 0 or get it wrong, so a body of whole records overrules it.
size_t record_count(const ModelFile& file) {
  if (file.bytes.size() < kHeaderSize) throw Error(file.name(), "the file is truncated within its header");
  const size_t promised = promised_count(file.bytes);
  const size_t body = file.size() - kHeaderSize;
  const size_t present = body / kRecordSize;
  if (present > 0 && body % kRecordSize == 0) return present;
  if (promised > present || (promised == 0 && present > 0)) {
    throw Error(file.name(), "the file is truncated or is not an STL: " + describe_counts(promised, present));
  }
  return promised;
}

/// The two conventions for 15 bits of colour in an attribute. Materialise Magics puts "COLOR=" and the part's
/// colour in the comment, red in the low bits, and clears the top bit for a facet's own colour. VisCAM and
/// SolidView put blue in the low bits and set the top bit.
class FacetColors {
 public:
  static constexpr uint16_t kFlag = 0x8000;

  explicit FacetColors(std::string_view comment) {
    constexpr std::string_view kKey = "COLOR=";
    const size_t key = comment.find(kKey);
    is_magics_ = key != std::string_view::npos && key + kKey.size() + 4 <= comment.size();
    if (!is_magics_) return;
    const uint32_t rgb = number_at<uint32_t>(&comment[key + kKey.size()], std::endian::big) >> 8;
    const bool is_padding = rgb == 0 || rgb == 0x202020;
    if (!is_padding) part_material_ = painted_material(hex_color(rgb));
  }

  /// Gives the faces their materials, unless the attributes are just what the writer's memory held.
  void paint(Mesh& mesh, std::vector<uint16_t> attributes) const {
    if (is_junk(attributes)) {
      if (part_material_) mesh.materials = {part_material_};
      return;
    }
    mesh.materials = {part_material_};
    std::vector<uint16_t> material_of_color(kFlag, 0);
    for (uint16_t& attribute : attributes) {
      const bool has_own_color = (attribute >= kFlag) != is_magics_;
      uint16_t& material = material_of_color[attribute % kFlag];
      if (has_own_color && material == 0) {
        material = static_cast<uint16_t>(mesh.materials.size());
        mesh.materials.push_back(painted_material(color_of(attribute)));
      }
      attribute = has_own_color ? material : 0;
    }
    mesh.face_materials = std::move(attributes);
  }

 private:
  bool is_junk(const std::vector<uint16_t>& attributes) const {
    if (attributes.empty()) return true;
    const uint16_t first = attributes[0];
    const bool is_filler = first == kFlag || first >> 8 == (first & 0xff);  // such as 0000, 2020, CDCD, FFFF
    if (is_filler && std::ranges::all_of(attributes, [&](uint16_t a) { return a == first; })) return true;
    return !is_magics_ && std::ranges::any_of(attributes, [](uint16_t a) { return a != 0 && a < kFlag; });
  }

  Color color_of(uint16_t attribute) const {
    const auto channel = [&](int shift) { return static_cast<float>((attribute >> shift) & 31) / 31; };
    return srgb_to_linear(Color{channel(is_magics_ ? 0 : 10), channel(5), channel(is_magics_ ? 10 : 0)});
  }

  bool is_magics_ = false;
  MaterialPtr part_material_;
};

/// Some records of a binary file.
struct RecordPiece {
  size_t first = 0;
  std::string buffer;
  Welder faces;
};

Mesh read_binary(const ModelFile& file) {
  constexpr size_t kRecordsInPiece = ModelFile::kPieceSize / kRecordSize;
  const size_t count = record_count(file);
  check_limit(count, kMaxTriangles, "triangles", file);
  std::vector<uint16_t> attributes(count);
  const auto read_records = [&](RecordPiece& piece) {
    const size_t size = std::min(kRecordsInPiece, count - piece.first);
    const std::string_view records =
        file.piece(kHeaderSize + piece.first * kRecordSize, size * kRecordSize, piece.buffer);
    piece.faces.restart(2 * size);  // A piece may be scattered, and share few vertices.
    for (size_t face = 0; face < size; ++face) {
      const char* record = &records[face * kRecordSize];
      for (size_t i = 1; i <= 3; ++i) piece.faces.add_corner(vector_at(record + i * kVectorSize));
      attributes[piece.first + face] = number_at<uint16_t>(record + kAttributeOffset);
    }
  };
  Welder whole;
  whole.restart(count);
  size_t next = 0;
  run_pipeline<RecordPiece>(
      [&](RecordPiece& piece) {
        piece.first = std::exchange(next, next + kRecordsInPiece);
        return piece.first < count;
      },
      read_records, [&](RecordPiece& piece) { whole.append(piece.faces); });
  Mesh mesh = std::move(whole).mesh();
  FacetColors(std::string_view(file.bytes).substr(0, kCommentSize)).paint(mesh, std::move(attributes));
  return mesh;
}

Scene binary_scene(ModelFile& file) {
  Mesh mesh = read_binary(file);
  const size_t promised = promised_count(file.bytes), present = mesh.face_count();
  file.free_bytes();
  NodePtr root = assemble(std::move(mesh), {}, file);
  // One cut in fifty falls between two records. Some writers count the vertices.
  if (promised > present && promised != 3 * present && has_open_edges(root))
    throw Error(file.name(), "the file is truncated: " + describe_counts(promised, present) +
                                 ", which leave the mesh open");
  if (promised != present) file.warn(describe_counts(promised, present) + "; these are read");
  return {.root = std::move(root), .up = Axis::kZ};
}

Scene text_scene(ModelFile& file) {
  TextStl stl = read_text_stl(file);
  file.free_bytes();
  NodePtr root = assemble(std::move(stl.mesh), stl.solids, file);
  // Some writers never write that word, so a closed mesh is taken to be whole.
  if (!stl.is_ended && (stl.has_any_end || has_open_edges(root))) {
    throw Error(file.name(),
                fmt::format("the file is truncated: {}; if it is whole, add a last line 'endsolid'",
                            stl.has_any_end ? "its last solid has no 'endsolid'"
                                            : "it has no 'endsolid', and its mesh is open"));
  }
  return {.root = std::move(root), .up = Axis::kZ};
}

}  // namespace

Scene read_stl(ModelFile file) {
  const bool is_binary = has_promised_size(file);
  if (!is_binary && is_utf16(file.bytes)) {
    file.read_rest();
    convert_to_utf8(file.bytes, file.name());
  }
  return !is_binary && looks_like_text(file.bytes) ? text_scene(file) : binary_scene(file);
}

}  // namespace raywright
