// Wavefront OBJ.
#include <fmt/format.h>

#include <charconv>
#include <unordered_map>
#include <utility>

#include "io/mesh_assembly.h"
#include "io/mtl.h"
#include "io/obj_ending.h"
#include "io/text.h"
#include "scene/model_limits.h"
#include "scene/smoothing_groups.h"

namespace raywright {
namespace {

/// Stands for the colour of a vertex that has none, until the scale of the others is known.
constexpr Color kNoColor = Color::all(-1);

/// Statements that change nothing in a picture of the faces.
constexpr std::array<std::string_view, 14> kIgnoredKeywords{
    "l",     "p",        "vp",       "mg",     "lod",    "vc",         "vw",
    "bevel", "c_interp", "d_interp", "usemap", "maplib", "shadow_obj", "trace_obj"};

/// The greatest index so far. A face may name a vertex that comes later, so it is checked at the end.
struct GreatestIndex {
  int64_t index = 0;
  size_t offset = 0;
};

class ObjReader {
 public:
  ObjReader(const ModelFile& file, bool is_bare) : file_(file), text_(file.bytes, file.name()) {
    if (!is_bare) library_.emplace(file);
  }

  Mesh read(std::vector<FilePart>& objects) {
    for (; text_.find_word(); text_.skip_line()) read_statement(text_.word(), objects);
    check_limit(std::max({mesh_.positions.size(), mesh_.uvs.values.size(), mesh_.normals.values.size()}),
                kMaxVertices, "vertices", file_);
    if (const auto fault = fault_of(greatest_position_, mesh_.positions.size(), "vertex"))
      throw Error(*fault);
    finish(mesh_.uvs, greatest_uv_, "texture coordinate");
    finish(mesh_.normals, greatest_normal_, "normal");
    mesh_.fills_in_normals = true;
    if (library_) {
      apply_smoothing_groups(smoothing_, mesh_);
      finish_materials();
    }
    finish_colors();
    return std::move(mesh_);
  }

  bool draws_only_faces() const { return draws_only_faces_; }

 private:
  void read_statement(std::string_view keyword, std::vector<FilePart>& objects) {
    const auto is = [&](std::string_view other) { return equals_ignoring_case(keyword, other); };
    if (is("v")) {
      read_vertex();
    } else if (is("f") || is("fo")) {
      read_face();
    } else if (is("vt")) {
      const auto u = static_cast<float>(text_.number());
      mesh_.uvs.values.push_back({u, text_.at_statement_end() ? 0 : static_cast<float>(text_.number())});
    } else if (is("vn")) {
      read_normal();
    } else if (is("s")) {
      read_smoothing_group();
    } else if (is("o") || is("g")) {
      objects.push_back({std::string(text_.rest_of_line()), mesh_.face_count(), is("g")});
    } else if (is("usemtl")) {
      use_material();
    } else if (is("mtllib")) {
      if (library_) library_->read(text_.rest_of_line(), text_.place());
    } else if (keyword == "#MRGB") {
      read_polypaint();
    } else if (std::ranges::any_of(kIgnoredKeywords, is)) {
      if (is("l") || is("p")) draws_only_faces_ = false;
      text_.skip_statement();
    } else if (!keyword.starts_with('#')) {
      if (is("cstype")) draws_only_faces_ = false;
      warn_once(warned_of_keyword_,
                fmt::format("{} and any other unknown statements are left out", quote(keyword)));
    }
  }

  /// "x y z", and then a weight, which only curves use, or "r g b".
  void read_vertex() {
    mesh_.positions.push_back({text_.number(), text_.number(), text_.number()});
    if (text_.at_statement_end()) return;
    std::array<float, 3> extra{};
    for (float& value : extra) {
      if (text_.at_statement_end()) return;
      value = static_cast<float>(text_.number());
    }
    mesh_.colors.values.resize(mesh_.positions.size(), kNoColor);
    mesh_.colors.values.back() = {extra[0], extra[1], extra[2]};
  }

  /// The shape does not depend on it, so one that is no number counts as none.
  void read_normal() {
    Vec3d normal;
    for (int axis = 0; axis < 3; ++axis) normal[axis] = text_.try_number().value_or(kInfinityOf<double>);
    mesh_.normals.values.push_back(usable_normal(normal));
  }

  /// "off", "on" or a number, of which 0 is off.
  void read_smoothing_group() {
    const std::optional<double> number = text_.try_number();
    const double group = number ? std::abs(*number) : equals_ignoring_case(text_.word(), "on") ? 1 : 0;
    smoothing_.push_back({mesh_.face_count(), static_cast<uint32_t>(std::fmin(group, UINT32_MAX))});
  }

  /// ZBrush lists the vertices' colours in comments, as hexadecimal MMRRGGBB with M a mask.
  void read_polypaint() {
    for (std::string_view digits = text_.word(); digits.size() >= 8; digits.remove_prefix(8)) {
      uint32_t rgb = 0;
      std::from_chars(digits.data() + 2, digits.data() + 8, rgb, 16);
      const auto channel = [&](int shift) { return static_cast<float>((rgb >> shift) & 0xff) / 255; };
      mesh_.colors.values.push_back({channel(16), channel(8), channel(0)});
    }
  }

  /// Each corner is "v", "v/vt", "v//vn" or "v/vt/vn".
  [[gnu::flatten]] void read_face() {
    const size_t first = mesh_.corners.size();
    while (!text_.at_statement_end()) {
      mesh_.corners.push_back(read_position_index());
      if (text_.take('/')) {
        if (text_.at_integer()) read_index(mesh_.uvs, greatest_uv_);
        if (text_.take('/') && text_.at_integer()) read_index(mesh_.normals, greatest_normal_);
      }
    }
    const size_t size = mesh_.corners.size() - first;
    if (size >= 3) {
      end_face(mesh_, size, file_);
      mesh_.face_materials.push_back(material_);
      return;
    }
    if (text_.unread().empty()) text_.fail_expecting("a face's next corner");
    warn_once(warned_of_face_, "this and any other faces with fewer than 3 corners are left out");
    mesh_.corners.resize(first);
    for (auto* indices : {&mesh_.uvs.indices, &mesh_.normals.indices})
      indices->resize(std::min(first, indices->size()));
  }

  /// Indices count from 1, or back from the latest vertex if negative.
  uint32_t read_position_index() {
    const int64_t index = text_.integer();
    if (index > greatest_position_.index) greatest_position_ = {index, text_.offset()};
    const auto count = static_cast<int64_t>(mesh_.positions.size());
    if (index == 0) text_.fail("vertex index 0 is out of range: indices count from 1");
    if (index < -count) text_.fail(out_of_range("vertex", index, mesh_.positions.size()));
    return static_cast<uint32_t>(index > 0 ? index - 1 : count + index);
  }

  /// The shape does not depend on these, so a bad one is no error. Some writers put 0 for none.
  template <typename Value>
  void read_index(CornerAttribute<Value>& attribute, GreatestIndex& greatest) {
    const int64_t index = text_.integer();
    if (index > greatest.index) greatest = {index, text_.offset()};
    const int64_t from_zero = index >= 0 ? index - 1 : std::ssize(attribute.values) + index;
    if (attribute.indices.size() + 1 < mesh_.corners.size())
      attribute.indices.resize(mesh_.corners.size() - 1, kNone);
    attribute.indices.push_back(from_zero >= 0 && from_zero < kNone ? static_cast<uint32_t>(from_zero)
                                                                    : kNone);
  }

  void use_material() {
    const auto [entry, is_new] = material_indices_.try_emplace(std::string(text_.rest_of_line()));
    if (is_new) {
      used_materials_.push_back({entry->first, text_.place()});
      check_limit(used_materials_.size(), kMaxMaterials, "materials", file_);
      entry->second = static_cast<uint16_t>(used_materials_.size());
    }
    material_ = entry->second;
  }

  static std::string out_of_range(std::string_view kind, int64_t index, size_t count) {
    return fmt::format("{} index {} is out of range: there are {}", kind, index, count);
  }

  std::optional<std::string> fault_of(const GreatestIndex& greatest, size_t count, std::string_view kind) {
    if (static_cast<size_t>(greatest.index) <= count) return std::nullopt;
    text_.move_to(greatest.offset);
    return text_.place() + ": " + out_of_range(kind, greatest.index, count);
  }

  /// Corners that have no value get zero.
  template <typename Value>
  void finish(CornerAttribute<Value>& attribute, const GreatestIndex& greatest, std::string_view kind) {
    if (attribute.values.empty() || attribute.indices.empty()) {
      attribute = {};
      return;
    }
    if (const auto fault = fault_of(greatest, attribute.values.size(), kind)) file_.options.warn(*fault);
    const auto zero = static_cast<uint32_t>(attribute.values.size());
    attribute.indices.resize(mesh_.corners.size(), kNone);
    for (uint32_t& index : attribute.indices) index = std::min(index, zero);
    if (std::ranges::count(attribute.indices, zero) > 0) attribute.values.emplace_back();
  }

  void finish_materials() {
    const auto material_for = [&](const MtlDefinition* definition) {
      return definition != nullptr ? library_->make_material(*definition, !mesh_.uvs.empty()) : nullptr;
    };
    // Scanners name a library of one material, and never say to use it.
    mesh_.materials = {used_materials_.empty() ? material_for(library_->only_material()) : nullptr};
    for (const auto& [name, place] : used_materials_) {
      const MtlDefinition* definition = library_->find(name);
      const bool means_none = name.empty() || name == "(null)" || name == "None" || name == "default";
      if (definition == nullptr && library_->is_complete() && !means_none) {
        file_.options.warn(fmt::format("{}: material {} is missing from the MTL file", place, quote(name)));
      }
      mesh_.materials.push_back(material_for(definition));
    }
    if (std::ranges::none_of(mesh_.materials,
                             [](const MaterialPtr& material) { return material != nullptr; })) {
      mesh_.materials.clear();
      mesh_.face_materials = std::vector<uint16_t>();
    }
  }

  void finish_colors() {
    std::vector<Color>& colors = mesh_.colors.values;
    // A scan carries the same colours in its vertices and its texture; their product would be too dark.
    if (std::ranges::any_of(mesh_.materials,
                            [](const MaterialPtr& m) { return m && m->color.is_textured(); })) {
      colors.clear();
    }
    if (colors.empty()) return;
    colors.resize(mesh_.positions.size(), kNoColor);
    std::vector<bool> has_none(colors.size());
    for (size_t i = 0; i < colors.size(); ++i) has_none[i] = colors[i] == kNoColor;
    decode_colors(mesh_.colors);
    if (colors.empty()) return;
    for (size_t i = 0; i < colors.size(); ++i) {
      if (has_none[i]) colors[i] = Material{}.color.value;
    }
    if (mesh_.materials.empty()) mesh_.materials = {nullptr};
    std::ranges::replace(mesh_.materials, MaterialPtr{}, painted_material());
  }

  void warn_once(bool& has_warned, const std::string& cause) {
    if (!std::exchange(has_warned, true)) file_.options.warn(text_.place() + ": " + cause);
  }

  struct UsedMaterial {
    std::string name, place;
  };

  const ModelFile& file_;
  TextScanner text_;
  /// A bare mesh has none.
  std::optional<MaterialLibrary> library_;
  Mesh mesh_;
  GreatestIndex greatest_position_, greatest_uv_, greatest_normal_;
  std::vector<SmoothingRun> smoothing_;
  /// The mesh's material 0 is none, and these follow.
  std::vector<UsedMaterial> used_materials_;
  std::unordered_map<std::string, uint16_t> material_indices_;
  uint16_t material_ = 0;
  bool warned_of_keyword_ = false, warned_of_face_ = false;
  bool draws_only_faces_ = true;
};

}  // namespace

Mesh read_bare_obj(ModelFile file) {
  convert_to_utf8(file.bytes, file.name());
  std::vector<FilePart> objects;
  return assemble_bare(ObjReader(file, /*is_bare=*/true).read(objects), file);
}

Scene read_obj(ModelFile file) {
  convert_to_utf8(file.bytes, file.name());
  std::vector<FilePart> objects;
  ObjReader reader(file, /*is_bare=*/false);
  Mesh mesh = reader.read(objects);
  const ObjEnding ending(file.bytes, mesh, reader.draws_only_faces());
  file.free_bytes();
  NodePtr root = assemble(std::move(mesh), objects, file);
  ending.judge(root, file);
  return {.root = std::move(root)};
}

}  // namespace raywright
