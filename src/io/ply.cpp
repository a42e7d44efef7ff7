// PLY, text and binary.
#include <fmt/format.h>

#include "base/huge_pages.h"
#include "io/bytes.h"
#include "io/mesh_assembly.h"
#include "io/ply_header.h"
#include "io/splat.h"
#include "io/texture_cache.h"
#include "scene/model_limits.h"

namespace raywright {
namespace {

/// The numbers of a file's body, in turn.
class Body {
 public:
  Body(TextScanner& text, std::optional<std::endian> byte_order, const ModelFile& file)
      : text_(text),
        file_(file),
        is_text_(!byte_order),
        order_(byte_order.value_or(std::endian::native)),
        bytes_(text.unread()) {}

  [[gnu::always_inline]] double next(PlyType type) {
    if (is_text_) return next_word(type);
    switch (type) {
      case PlyType::kInt8: return take<int8_t>();
      case PlyType::kUint8: return take<uint8_t>();
      case PlyType::kInt16: return take<int16_t>();
      case PlyType::kUint16: return take<uint16_t>();
      case PlyType::kInt32: return take<int32_t>();
      case PlyType::kUint32: return take<uint32_t>();
      case PlyType::kInt64: return take<int64_t>();
      case PlyType::kUint64: return take<uint64_t>();
      case PlyType::kFloat: return take<float>();
      case PlyType::kDouble: break;
    }
    return take<double>();
  }

  size_t next_length(PlyType type) {
    const double length = next(type);
    if (!is_index(length, UINT32_MAX)) fail(fmt::format("{} cannot be the length of a list", length));
    return static_cast<size_t>(length);
  }

  /// In text, a row that does not match the header would shift every number after it.
  void end_row() {
    if (!is_text_) return;
    if (!text_.at_statement_end()) fail("the numbers do not match the properties in the header");
    text_.skip_line();
  }

  /// Throws unless what is left could hold the element, so that its count is safe to allocate for.
  void expect(const PlyElement& element) {
    size_t least_row_size = 0;
    for (const PlyProperty& property : element.properties) {
      least_row_size += is_text_ ? 2 : size_of(property.length_type.value_or(property.type));
    }
    const size_t left = is_text_ ? text_.unread().size() + 1 : bytes_.size();
    if (least_row_size > 0 && element.count > left / least_row_size) {
      throw Error(file_.name(),
                  fmt::format("the file is truncated: it cannot hold the {} of {} that its header promises",
                              element.count, quote(element.name)));
    }
  }

  bool has_more() { return is_text_ ? text_.find_word() : TextScanner(bytes_, "").find_word(); }

  [[noreturn]] void fail(const std::string& cause) {
    throw Error(is_text_ ? text_.place() : file_.name(), cause);
  }

  static bool is_index(double value, size_t count) {
    return value >= 0 && value < static_cast<double>(count) && value == static_cast<uint32_t>(value);
  }

 private:
  [[gnu::noinline]] double next_word(PlyType type) {
    text_.find_word();
    return type < PlyType::kFloat ? text_.usually_whole_number() : text_.number();
  }

  [[noreturn, gnu::noinline]] void fail_at_end() {
    fail("the file is truncated: it ends before all that its header promises");
  }

  template <typename T>
  [[gnu::always_inline]] double take() {
    if (bytes_.size() < sizeof(T)) fail_at_end();
    const T value = number_at<T>(bytes_.data(), order_);
    bytes_.remove_prefix(sizeof(T));
    return static_cast<double>(value);
  }

  TextScanner& text_;
  const ModelFile& file_;
  bool is_text_;
  std::endian order_;
  std::string_view bytes_;
};

/// One row of an element, by role.
class Row {
 public:
  void read(const PlyElement& element, Body& body) {
    for (const PlyProperty& property : element.properties) {
      if (!property.length_type) {
        numbers_[static_cast<size_t>(property.role)] = body.next(property.type);
        continue;
      }
      std::vector<double>& list = property.role == PlyRole::kIndices ? indices_
                                  : property.role == PlyRole::kUvs   ? uvs_
                                                                     : other_list_;
      list.clear();
      for (size_t n = body.next_length(*property.length_type); n > 0; --n)
        list.push_back(body.next(property.type));
    }
    body.end_row();
  }

  double operator[](PlyRole role) const { return numbers_[static_cast<size_t>(role)]; }
  const std::vector<double>& indices() const { return indices_; }
  /// Of a role and the next two.
  Vec3d three_from(PlyRole role) const {
    const auto first = static_cast<size_t>(role);
    return {numbers_[first], numbers_[first + 1], numbers_[first + 2]};
  }
  Color color() const { return to_float(three_from(PlyRole::kRed)); }
  Vec2f uv() const { return to_uv((*this)[PlyRole::kU], (*this)[PlyRole::kV]); }
  /// Faces without a texture may have an empty list.
  Vec2f corner_uv(size_t i) const {
    return 2 * i + 1 < uvs_.size() ? to_uv(uvs_[2 * i], uvs_[2 * i + 1]) : Vec2f{};
  }

 private:
  static Vec2f to_uv(double u, double v) { return {static_cast<float>(u), static_cast<float>(v)}; }

  std::array<double, static_cast<size_t>(PlyRole::kIndices)> numbers_{};
  std::vector<double> indices_, uvs_, other_list_;
};

bool has_all(const PlyElement& element, std::initializer_list<PlyRole> roles) {
  return std::ranges::all_of(roles, [&](PlyRole role) { return element.find(role) != nullptr; });
}

/// The least value that may stand for full brightness in the element's colours; 0 if it has none.
float color_scale(const PlyElement& element) {
  if (!has_all(element, {PlyRole::kRed, PlyRole::kGreen, PlyRole::kBlue})) return 0;
  return element.find(PlyRole::kRed)->type < PlyType::kFloat ? 255 : 1;
}

bool holds_faces(const PlyElement& element) {
  return (element.name == "face" || element.name == "tristrips") && element.count > 0;
}

bool is_uniform(const CornerAttribute<Color>& colors) {
  return std::ranges::all_of(colors.values, [&](Color color) { return color == colors.values[0]; });
}

class PlyReader {
 public:
  PlyReader(const ModelFile& file, bool is_bare)
      : file_(file),
        is_bare_(is_bare),
        text_(file.bytes, file.name()),
        header_(read_ply_header(text_)),
        body_(text_, header_.byte_order, file) {}

  Mesh read() {
    const auto vertices = std::ranges::find(header_.elements, "vertex", &PlyElement::name);
    if (vertices == header_.elements.end() || !has_all(*vertices, {PlyRole::kX, PlyRole::kY, PlyRole::kZ})) {
      throw Error(file_.name(), "the header has no element 'vertex' with properties x, y and z");
    }
    vertex_count_ = vertices->count;
    has_faces_ = std::ranges::any_of(header_.elements, holds_faces);
    check_limit(header_.texture_names.size(), kMaxMaterials, "textures", file_);
    for (const PlyElement& element : header_.elements) {
      body_.expect(element);
      if (&element == &*vertices) {
        read_vertices(element);
      } else if (holds_faces(element)) {
        read_faces(element);
      } else if (!element.properties.empty()) {
        Row row;
        for (size_t i = 0; i < element.count; ++i) row.read(element, body_);
      }
    }
    if (body_.has_more()) file_.warn("there is more data than the header promises; the rest is left out");
    if (short_faces_ > 0)
      file_.warn(fmt::format("left out {} faces with fewer than 3 corners", short_faces_));
    if (has_faces_) finish_appearance();
    if (!gaussians_.empty() && !mesh_.colors.empty())
      mesh_.materials = {std::make_shared<Material>(unlit_material())};
    return std::move(mesh_);
  }

  bool is_point_cloud() const { return !has_faces_ && vertex_count_ > 0; }
  const std::vector<Gaussian>& gaussians() const { return gaussians_; }

 private:
  void read_vertices(const PlyElement& element) {
    check_limit(element.count, kMaxVertices, "vertices", file_);
    const float scale = color_scale(element);
    const bool has_uvs = has_faces_ && has_all(element, {PlyRole::kU, PlyRole::kV});
    const bool has_normals =
        has_faces_ && has_all(element, {PlyRole::kNormalX, PlyRole::kNormalY, PlyRole::kNormalZ});
    const bool has_harmonics =
        has_all(element, {PlyRole::kHarmonicRed, PlyRole::kHarmonicGreen, PlyRole::kHarmonicBlue});
    const bool is_splats = !has_faces_ && has_all(element, {PlyRole::kOpacity, PlyRole::kScaleX,
                                                            PlyRole::kScaleY, PlyRole::kTurnW});
    // Flat splats have two scales.
    const bool is_flat = !has_all(element, {PlyRole::kScaleZ});
    reserve_to_fill(mesh_.positions, element.count);
    mesh_.colors.values.reserve(scale > 0 || has_harmonics ? element.count : 0);
    mesh_.uvs.values.reserve(has_uvs ? element.count : 0);
    mesh_.normals.values.reserve(has_normals ? element.count : 0);
    mesh_.fills_in_normals = true;
    Row row;
    for (size_t i = 0; i < element.count; ++i) {
      row.read(element, body_);
      mesh_.positions.push_back(row.three_from(PlyRole::kX));
      if (has_harmonics) {
        mesh_.colors.values.push_back(splat_color(row.three_from(PlyRole::kHarmonicRed)));
      } else if (scale > 0) {
        mesh_.colors.values.push_back(row.color());
      }
      if (has_uvs) mesh_.uvs.values.push_back(row.uv());
      if (has_normals) mesh_.normals.values.push_back(usable_normal(row.three_from(PlyRole::kNormalX)));
      if (!is_splats) continue;
      mesh_.alphas.values.push_back(splat_alpha(row[PlyRole::kOpacity]));
      gaussians_.push_back(splat_gaussian(row.three_from(PlyRole::kScaleX), is_flat, row[PlyRole::kTurnW],
                                          row.three_from(PlyRole::kTurnX)));
    }
    decode_colors(mesh_.colors, has_harmonics ? 1 : scale);
  }

  void read_faces(const PlyElement& element) {
    if (!has_all(element, {PlyRole::kIndices})) {
      throw Error(file_.name(), "the element " + quote(element.name) + " has no list 'vertex_indices'");
    }
    const bool is_strips = element.name == "tristrips";
    const bool has_uvs = !is_strips && has_all(element, {PlyRole::kUvs});
    const float scale = color_scale(element);
    face_color_scale_ = std::max(face_color_scale_, scale);
    check_limit(element.count, kMaxTriangles, "triangles", file_);
    reserve_to_fill(mesh_.corners, mesh_.corners.size() + 3 * element.count);
    Row row;
    for (size_t i = 0; i < element.count; ++i) {
      row.read(element, body_);
      const size_t first = mesh_.corners.size();
      is_strips ? add_strips(row.indices()) : add_polygon(row.indices());
      for (size_t corner = first; has_uvs && corner < mesh_.corners.size(); ++corner) {
        add_value(corner_uvs_, row.corner_uv(corner - first), corner + 1);
      }
      if (scale > 0) add_value(face_colors_, row.color(), mesh_.corners.size());
      if (!header_.texture_names.empty()) {
        const double texture = row[PlyRole::kTexture];
        const size_t count = header_.texture_names.size();
        const size_t material = Body::is_index(texture, count) ? static_cast<size_t>(texture) : count;
        mesh_.face_materials.resize(mesh_.face_count(), static_cast<uint16_t>(material));
      }
    }
  }

  /// Gives the value to the corners before `end` that have none yet.
  template <typename Value>
  static void add_value(CornerAttribute<Value>& attribute, Value value, size_t end) {
    attribute.indices.resize(end, static_cast<uint32_t>(attribute.values.size()));
    attribute.values.push_back(value);
  }

  void add_corner(double index) {
    if (!Body::is_index(index, std::min(vertex_count_, kMaxVertices))) {
      body_.fail(
          fmt::format("vertex index {} is out of range: there are {}, counted from 0", index, vertex_count_));
    }
    mesh_.corners.push_back(static_cast<uint32_t>(index));
  }

  void add_polygon(const std::vector<double>& indices) {
    if (indices.size() < 3) {
      ++short_faces_;
      return;
    }
    for (const double index : indices) add_corner(index);
    end_face(mesh_, indices.size(), file_);
  }

  /// -1 starts a new strip. Every second triangle is wound backwards, and a repeated index only turns a
  /// corner.
  void add_strips(const std::vector<double>& indices) {
    size_t length = 0;
    for (size_t i = 0; i < indices.size(); ++i) {
      length = indices[i] == -1 || indices[i] == UINT32_MAX ? 0 : length + 1;
      if (length < 3) continue;
      std::array triangle{indices[i - 2], indices[i - 1], indices[i]};
      if (triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0]) continue;
      if (length % 2 == 0) std::swap(triangle[0], triangle[1]);
      for (const double index : triangle) add_corner(index);
      end_face(mesh_, 3, file_);
    }
  }

  /// Scans often carry their colours more than once: the texture is best, then the vertices', then the
  /// faces'.
  void finish_appearance() {
    if (!corner_uvs_.empty()) {
      corner_uvs_.indices.resize(mesh_.corners.size());
      mesh_.uvs = std::move(corner_uvs_);
    }
    if (!mesh_.uvs.empty() && !is_bare_ && load_textures()) {
      mesh_.colors = {};
      return;
    }
    mesh_.face_materials.clear();
    decode_colors(face_colors_, face_color_scale_);
    if (!face_colors_.empty() &&
        (mesh_.colors.empty() || (is_uniform(mesh_.colors) && !is_uniform(face_colors_)))) {
      face_colors_.indices.resize(mesh_.corners.size());
      mesh_.colors = std::move(face_colors_);
    }
    if (!mesh_.colors.empty()) mesh_.materials = {painted_material()};
  }

  /// Makes a material of each texture and a last, null one. False if no texture can be read.
  bool load_textures() {
    TextureCache textures(FileAccess(file_.path, file_.options), file_.options.warn);
    std::vector<MaterialPtr> materials;
    bool has_any = false;
    for (const std::string& name : header_.texture_names) {
      const TexturePtr texture = textures.load(name, file_.path.parent_path(), file_.name());
      materials.push_back(texture ? painted_material(Color::all(1), texture) : nullptr);
      has_any = has_any || texture;
    }
    materials.emplace_back();
    if (has_any) mesh_.materials = std::move(materials);
    return has_any;
  }

  const ModelFile& file_;
  bool is_bare_;
  TextScanner text_;
  PlyHeader header_;
  Body body_;
  Mesh mesh_;
  std::vector<Gaussian> gaussians_;
  bool has_faces_ = false;
  size_t vertex_count_ = 0;
  size_t short_faces_ = 0;
  CornerAttribute<Vec2f> corner_uvs_;
  CornerAttribute<Color> face_colors_;
  float face_color_scale_ = 0;
};

}  // namespace

Mesh read_bare_ply(ModelFile file) {
  convert_to_utf8(file.bytes, file.name());
  return assemble_bare(PlyReader(file, /*is_bare=*/true).read(), file);
}

Scene read_ply(ModelFile file) {
  convert_to_utf8(file.bytes, file.name());
  PlyReader reader(file, /*is_bare=*/false);
  Mesh mesh = reader.read();
  file.free_bytes();
  return {.root = reader.is_point_cloud() ? assemble_points(mesh, reader.gaussians(), file)
                                          : assemble(std::move(mesh), {}, file)};
}

}  // namespace raywright
