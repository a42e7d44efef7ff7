#include "io/stl_text.h"

#include <fmt/format.h>

#include "base/pipeline.h"
#include "io/text.h"
#include "io/welder.h"
#include "scene/model_limits.h"

namespace raywright {
namespace {

/// Some whole facets.
struct TextPiece {
  std::string buffer;
  /// It runs on a little past `size`, so that a faulty last facet does not pass for a truncated file.
  std::string_view text;
  size_t size = 0;
  size_t first_line = 1;
  Welder faces;
  std::vector<FilePart> solids;
  /// Whether it holds an "endsolid", and whether that is the last of its keywords, if it has any.
  bool has_end = false;
  std::optional<bool> is_ended;
};

/// The start of the last line, other than the first, whose first word is "facet"; or 0.
size_t last_facet_line(std::string_view text) {
  TextScanner scanner(text, "");
  for (size_t start = text.size(); start > 0; --start) {
    if (text[start - 1] != '\n' && text[start - 1] != '\r') continue;
    scanner.move_to(start);
    if (!scanner.at_line_end() && scanner.take_keyword("facet") && !scanner.unread().empty()) return start;
  }
  return 0;
}

/// Cuts a file into pieces.
class PieceCutter {
 public:
  explicit PieceCutter(const ModelFile& file) : file_(file) {}

  bool next(TextPiece& piece) {
    if (offset_ == file_.size()) return false;
    piece.size = 0;
    for (size_t size = ModelFile::kPieceSize; piece.size == 0; size *= 2) {
      piece.text = file_.piece(offset_, size, piece.buffer);
      piece.size = offset_ + size >= file_.size() ? piece.text.size() : last_facet_line(piece.text);
    }
    piece.first_line = line_;
    line_ += count_line_breaks(piece.text.substr(0, piece.size));
    offset_ += piece.size;
    return true;
  }

 private:
  const ModelFile& file_;
  size_t offset_ = 0;
  size_t line_ = 1;
};

/// A solid's name may hold any words, and in a file of one line only the first facet ends it.
std::string read_solid_name(TextScanner& text) {
  std::string name;
  while (!text.at_line_end()) {
    const size_t start = text.offset();
    const std::string_view word = text.word();
    const size_t end = text.offset();
    const bool starts_facet =
        equals_ignoring_case(word, "facet") && equals_ignoring_case(text.word(), "normal");
    text.move_to(starts_facet ? start : end);
    if (starts_facet) break;
    name.append(name.empty() ? "" : " ").append(word);
  }
  return name;
}

/// Reads from after "facet" to the end of "endfacet", and returns the count of vertices.
[[gnu::flatten]] size_t read_facet(TextScanner& text, Welder& faces) {
  for (size_t count = 0;;) {
    text.find_word();
    if (text.take_keyword("vertex")) {
      Vec3d position;
      for (int axis = 0; axis < 3; ++axis) {
        text.find_word();
        position[axis] = text.number();
      }
      faces.add_corner(position);
      ++count;
    } else if (text.take_keyword("normal")) {
      for (int axis = 0; axis < 3; ++axis) text.word();
    } else if (text.take_keyword("endfacet")) {
      return count;
    } else if (text.take_keyword("outer") || text.take_keyword("loop") || text.take_keyword("endloop") ||
               text.take_keyword("outerloop")) {
      continue;
    } else if (text.take_keyword("end")) {
      if (!text.at_line_end() && text.take_keyword("facet")) return count;
    } else if (text.take('#')) {
      text.skip_line();
    } else {
      text.fail_expecting("'vertex' or 'endfacet'");
    }
  }
}

void read_piece(TextPiece& piece, const ModelFile& file) {
  constexpr size_t kUsualFacetSize = 128;
  piece.faces.restart(std::min(piece.size, ModelFile::kPieceSize) / kUsualFacetSize);
  piece.solids.clear();
  piece.has_end = false;
  piece.is_ended.reset();
  TextScanner text(piece.text, file.name(), piece.first_line);
  while (text.find_word() && text.offset() < piece.size) {
    if (text.take_keyword("facet")) {
      piece.is_ended = false;
      const size_t size = read_facet(text, piece.faces);
      if (size < 3) text.fail(fmt::format("a facet needs 3 vertices, and this one has {}", size));
      check_limit(size, kMaxFaceCorners, "corners in one face", file);
      piece.faces.end_face(size);
    } else if (text.take_keyword("solid")) {
      piece.is_ended = false;
      piece.solids.push_back({read_solid_name(text), piece.faces.face_count()});
    } else if (text.take_keyword("endsolid") || text.take_keyword("end")) {
      piece.is_ended = piece.has_end = true;
      read_solid_name(text);
    } else if (piece.is_ended.value_or(true) || text.take_keyword("color") || text.take('#')) {
      text.skip_line();
    } else {
      text.fail_expecting("'facet' or 'endsolid'");
    }
  }
}

}  // namespace

TextStl read_text_stl(const ModelFile& file) {
  TextStl result;
  constexpr size_t kLongFacetSize = 256;
  Welder whole;
  whole.restart(std::min(file.size() / kLongFacetSize, kMaxTriangles));
  PieceCutter cutter(file);
  run_pipeline<TextPiece>([&](TextPiece& piece) { return cutter.next(piece); },
                          [&](TextPiece& piece) { read_piece(piece, file); },
                          [&](TextPiece& piece) {
                            for (const FilePart& solid : piece.solids)
                              result.solids.push_back({solid.name, whole.face_count() + solid.first_face});
                            result.has_any_end |= piece.has_end;
                            result.is_ended = piece.is_ended.value_or(result.is_ended);
                            whole.append(piece.faces);
                            check_limit(whole.triangle_count(), kMaxTriangles, "triangles", file);
                          });
  result.mesh = std::move(whole).mesh();
  return result;
}

}  // namespace raywright
