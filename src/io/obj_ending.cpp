#include "io/obj_ending.h"

#include <fmt/core.h>

#include "io/mesh_assembly.h"
#include "io/text.h"

namespace raywright {
namespace {

/// "# Faces: 12", "# face count = 12", "#Face Count 12" or "# 8 vertices, 12 faces"; 0 if there is none.
size_t promised_in(std::string_view text) {
  constexpr size_t kLongestHeader = 2048;
  TextScanner header(text.substr(0, kLongestHeader), "");
  for (; header.find_word() && header.take('#'); header.skip_line()) {
    size_t before = 0;
    while (!header.at_line_end()) {
      if (const std::optional<double> number = header.try_number()) {
        before = *number > 0 && *number < 1e15 ? static_cast<size_t>(*number) : 0;
        continue;
      }
      const std::string word = lower_case(header.word());
      if (word == "faces" && before > 0) return before;
      before = 0;
      if (word.starts_with("vert")) continue;
      // Any other word makes it prose, such as "decimated from 20000 faces".
      if (word != "faces:" && !(word == "face" && equals_ignoring_case(header.word(), "count"))) break;
      header.at_line_end();
      header.take('=');
      const double count = header.try_number().value_or(0);
      return count > 0 && count < 1e15 ? static_cast<size_t>(count) : 0;
    }
  }
  return 0;
}

/// A keyword alone, or a face whose last corner has fewer numbers than all those before it.
bool is_unfinished(std::string_view line) {
  TextScanner text(line, "");
  const std::string keyword = lower_case(text.word());
  if (keyword != "f") return (keyword == "vn" || keyword == "vt") && text.at_line_end();
  const auto slashes = [](std::string_view corner) { return std::ranges::count(corner, '/'); };
  std::ptrdiff_t fewest = PTRDIFF_MAX;
  std::string_view last = text.word();
  const bool may_end_in_slash = last.ends_with('/');
  for (; !text.at_statement_end(); last = text.word()) fewest = std::min(fewest, slashes(last));
  return slashes(last) < fewest || (last.ends_with('/') && !may_end_in_slash);
}

}  // namespace

ObjEnding::ObjEnding(std::string_view text, const Mesh& mesh, bool draws_only_faces)
    : faces(mesh.face_count()), promised_faces(draws_only_faces ? promised_in(text) : 0) {
  const std::string_view trimmed = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  const std::string_view last_line = trimmed.substr(trimmed.find_last_of("\r\n") + 1);
  // A comment there is nearly always the writer's last word.
  if (last_line.find('#') == std::string_view::npos) {
    ends_within_line = text.find_first_of("\r\n", trimmed.size()) == std::string_view::npos;
    ends_within_statement = ends_within_line && is_unfinished(last_line);
    ends_with_face = equals_ignoring_case(TextScanner(last_line, "").word(), "f");
    if (draws_only_faces && !mesh.corners.empty())
      spare_vertices = mesh.positions.size() - 1 - std::ranges::max(mesh.corners);
  }
  // A header may count triangles, though the faces are polygons.
  if (promised_faces <= mesh.triangle_count()) promised_faces = 0;
}

void ObjEnding::judge(const NodePtr& root, const ModelFile& file) const {
  const auto refuse = [&](const std::string& signs) {
    throw Error(file.name(), "the file is truncated: " + signs);
  };
  if (ends_within_statement) refuse("its last line is unfinished");
  // Fewer could not have been meant for a face of their own.
  constexpr size_t kTriangleCorners = 3;
  const bool was_typed_by_hand = faces <= 2 && spare_vertices < 16;
  if (promised_faces == 0 && (was_typed_by_hand || (!ends_within_line && spare_vertices == 0))) return;
  const bool is_open = has_open_edges(root);
  const std::string spare = fmt::format("no face uses the last {} of its vertices", spare_vertices);
  const bool lacks_faces =
      is_open ? spare_vertices > 0 : spare_vertices >= kTriangleCorners && !ends_with_face;
  if (promised_faces > 0 && (is_open || lacks_faces)) {
    refuse(
        fmt::format("its header counts {} faces, and {} are present; if it was edited, remove that comment",
                    promised_faces, faces));
  }
  if (ends_within_line && lacks_faces)
    refuse(spare + ", and it ends within a line; if it is whole, add a line break at its end");
  if (lacks_faces) file.warn("the file may be truncated: " + spare);
  if (ends_within_line && is_open)
    file.warn("the file may be truncated: it ends within a line, and its mesh is open");
}

}  // namespace raywright
