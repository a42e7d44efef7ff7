// A code is a tree in hexadecimal digits, read from the last. A digit's low two bits count the sides that are
// halved. If there are any, its high bits name a corner, and the pieces follow, the last one first. If there
// are none, its high bits are the filament, where 3 means that the next digit is to be added.
#include "io/threemf/paint.h"

#include <charconv>
#include <unordered_map>

#include "scene/mesh.h"
#include "scene/model_limits.h"

namespace raywright::threemf {
namespace {

class Painter {
 public:
  explicit Painter(std::vector<Vec3d>& positions) : positions_(positions) {}

  void keep(const Triangle& triangle, uint8_t filament) { pieces_.push_back({triangle, filament}); }

  /// Does nothing but return false if the code is cut short or has a letter that is no digit.
  bool divide(const Triangle& whole, std::string_view code) {
    const size_t first_piece = pieces_.size();
    unread_ = code;
    failed_ = false;
    for (pending_ = {whole}; !pending_.empty() && !failed_;) {
      const Triangle triangle = take_pending();
      const unsigned digit = next_digit();
      if (digit % 4 == 0) {
        keep(triangle, read_filament(digit / 4));
      } else {
        halve_sides(triangle, digit % 4, digit / 4);
      }
    }
    if (failed_) pieces_.resize(first_piece);
    return !failed_;
  }

  /// Splits each piece wherever a neighbour has put a vertex on its side.
  void finish(std::vector<uint32_t>& corners, std::vector<uint8_t>& filaments) {
    corners.clear();
    for (const auto& [piece, filament] : pieces_) {
      for (pending_ = {piece}; !pending_.empty();) {
        const Triangle triangle = take_pending();
        if (split_at_a_midpoint(triangle)) continue;
        corners.insert(corners.end(), triangle.begin(), triangle.end());
        filaments.push_back(filament);
        check_limit(filaments.size(), kMaxTriangles, "painted triangles");
      }
    }
  }

 private:
  struct Piece {
    Triangle triangle;
    uint8_t filament;
  };

  Triangle take_pending() {
    const Triangle triangle = pending_.back();
    pending_.pop_back();
    return triangle;
  }

  unsigned next_digit() {
    unsigned digit = 0;
    failed_ = failed_ || unread_.empty() ||
              std::from_chars(&unread_.back(), &unread_.back() + 1, digit, 16).ec != std::errc();
    if (!failed_) unread_.remove_suffix(1);
    return digit;
  }

  /// Bambu Studio goes past 17 by adding digits for as long as they are F.
  uint8_t read_filament(unsigned filament) {
    for (bool goes_on = filament == 3; goes_on;) {
      const unsigned digit = next_digit();
      filament += digit;
      goes_on = digit == 15;
    }
    return static_cast<uint8_t>(std::min(filament, 255U));
  }

  void halve_sides(const Triangle& triangle, unsigned sides, unsigned corner) {
    const uint32_t a = triangle[corner % 3];
    const uint32_t b = triangle[(corner + 1) % 3];
    const uint32_t c = triangle[(corner + 2) % 3];
    if (sides == 1) {
      const uint32_t bc = midpoint(b, c);
      pending_.insert(pending_.end(), {{a, b, bc}, {bc, c, a}});
      return;
    }
    const uint32_t ab = midpoint(a, b);
    const uint32_t ca = midpoint(c, a);
    if (sides == 2) {
      pending_.insert(pending_.end(), {{a, ab, ca}, {ab, b, ca}, {b, c, ca}});
      return;
    }
    const uint32_t bc = midpoint(b, c);
    pending_.insert(pending_.end(), {{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}});
  }

  /// A midpoint's index is above those of its ends, so this cannot go on for ever.
  bool split_at_a_midpoint(const Triangle& triangle) {
    for (size_t side = 0; side < 3; ++side) {
      const uint32_t from = triangle[side];
      const uint32_t to = triangle[(side + 1) % 3];
      const auto found = midpoints_.find(edge_key(from, to));
      if (found == midpoints_.end()) continue;
      const uint32_t apex = triangle[(side + 2) % 3];
      pending_.insert(pending_.end(), {{from, found->second, apex}, {found->second, to, apex}});
      return true;
    }
    return false;
  }

  uint32_t midpoint(uint32_t a, uint32_t b) {
    const auto [entry, is_new] =
        midpoints_.try_emplace(edge_key(a, b), static_cast<uint32_t>(positions_.size()));
    if (is_new) positions_.push_back((positions_[a] + positions_[b]) / 2);
    check_limit(positions_.size(), kMaxVertices, "painted vertices");
    return entry->second;
  }

  std::vector<Vec3d>& positions_;
  std::unordered_map<uint64_t, uint32_t> midpoints_;
  std::vector<Piece> pieces_;
  std::vector<Triangle> pending_;
  std::string_view unread_;
  bool failed_ = false;
};

}  // namespace

Painting apply_paint(Mesh& mesh, std::span<const PaintCode> codes, size_t first_triangle) {
  Painting painting;
  Painter painter(mesh.positions);
  auto code = codes.begin();
  for (size_t i = 0; i < mesh.face_count(); ++i) {
    const Triangle triangle{mesh.corners[3 * i], mesh.corners[3 * i + 1], mesh.corners[3 * i + 2]};
    if (code != codes.end() && code->triangle == first_triangle + i) {
      if (painter.divide(triangle, code++->digits)) continue;
      ++painting.bad_codes;
    }
    painter.keep(triangle, 0);
  }
  painter.finish(mesh.corners, painting.filaments);
  return painting;
}

}  // namespace raywright::threemf
