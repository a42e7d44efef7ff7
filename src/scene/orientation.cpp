#include "scene/orientation.h"

#include "base/disjoint_sets.h"
#include "base/huge_pages.h"

namespace raywright {
namespace {

/// Member 2t is the front of triangle t, and 2t + 1 its back. Each set is one side of a sheet of mated
/// triangles.
DisjointSets join_fronts_and_backs(const Surface& surface) {
  DisjointSets sets(2 * surface.triangles.size());
  for (uint32_t side = 0; side < surface.mates.size(); ++side) {
    const uint32_t mate = surface.mates[side];
    if (mate > side) continue;
    const uint32_t front = 2 * (side / 3);
    const uint32_t beyond = 2 * (mate / 3) + (surface.vertex(side) == surface.vertex(mate) ? 1 : 0);
    sets.unite(front, beyond);
    sets.unite(front ^ 1U, beyond ^ 1U);
  }
  return sets;
}

/// Makes a shell of each sheet, and marks the lesser part of its area for reversal.
Orientation find_sheets(const Surface& surface) {
  DisjointSets sets = join_fronts_and_backs(surface);
  Orientation result;
  auto& [sheets, reversed] = result;
  sheets.of_triangle = huge_page_vector(surface.triangles.size(), kNone);
  reversed.resize(surface.triangles.size());
  std::vector<double> votes;
  for (uint32_t t = 0; t < surface.triangle_count(); ++t) {
    if (surface.roles[t] == Surface::Role::kLeftOut) continue;
    const uint32_t first = sets.find(2 * t);
    if (first == 2 * t) {
      sheets.of_triangle[t] = static_cast<uint32_t>(sheets.list.size());
      // A sheet with one side only, like a Moebius strip, encloses nothing.
      sheets.list.emplace_back().closed = sets.find(2 * t + 1) != first;
      votes.push_back(0);
    }
    const uint32_t sheet = sheets.of_triangle[t] = sheets.of_triangle[first / 2];
    reversed[t] = first % 2;
    sheets.list[sheet].consistent &= reversed[t] == 0;
    votes[sheet] += length(surface.area_vector(t)) * (1 - 2 * reversed[t]);
  }
  for (size_t t = 0; t < reversed.size(); ++t) {
    if (sheets.of_triangle[t] != kNone && votes[sheets.of_triangle[t]] < 0) reversed[t] ^= 1U;
  }
  return result;
}

/// Marks as open the sheets that have a border other than at a junction.
void find_borders(const Surface& surface, Shells& sheets) {
  std::vector<bool> at_junction(surface.mates.size());
  for (const uint32_t side : surface.junctions) {
    if (side != kNone) at_junction[side] = true;
  }
  for (uint32_t side = 0; side < surface.mates.size(); ++side) {
    if (surface.mates[side] != kNone || at_junction[side]) continue;
    if (const uint32_t sheet = sheets.of_triangle[side / 3]; sheet != kNone)
      sheets.list[sheet].closed = false;
  }
}

/// A sheet whose sides run as often up a junction as down it passes through. The sheets that end there close
/// each other if together they do the same, and are open if not.
DisjointSets meet_at_junctions(const Surface& surface, Shells& sheets) {
  DisjointSets sets(sheets.list.size());
  std::vector<int> balances(sheets.list.size());
  std::vector<uint32_t> met;
  int total = 0;
  for (const uint32_t side : surface.junctions) {
    if (side != kNone) {
      const int direction = surface.vertex(side) < surface.vertex(next_side(side)) ? 1 : -1;
      met.push_back(sheets.of_triangle[side / 3]);
      balances[met.back()] += direction;
      total += direction;
      continue;
    }
    std::erase_if(met, [&](uint32_t sheet) { return balances[sheet] == 0; });
    for (const uint32_t sheet : met) {
      if (total == 0) {
        sets.unite(sheet, met.front());
      } else {
        sheets.list[sheet].closed = false;
      }
      balances[sheet] = 0;
    }
    met.clear();
    total = 0;
  }
  return sets;
}

/// Replaces the sheets of each set with one shell.
void merge(DisjointSets sets, Shells& shells) {
  std::vector<Shell> merged;
  std::vector<uint32_t> indices(shells.list.size());
  for (uint32_t sheet = 0; sheet < shells.list.size(); ++sheet) {
    if (sets.find(sheet) == sheet) {
      indices[sheet] = static_cast<uint32_t>(merged.size());
      merged.emplace_back();
    }
    indices[sheet] = indices[sets.find(sheet)];
    merged[indices[sheet]].closed &= shells.list[sheet].closed;
    merged[indices[sheet]].consistent &= shells.list[sheet].consistent;
  }
  shells.list = std::move(merged);
  for (uint32_t& shell : shells.of_triangle) {
    if (shell != kNone) shell = indices[shell];
  }
}

void measure(const Surface& surface, Shells& shells) {
  // Volume is a sum of cones. An apex on the shell itself keeps it precise far from the origin.
  std::vector<Vec3d> apexes(shells.list.size());
  for (uint32_t t = 0; t < surface.triangle_count(); ++t) {
    const uint32_t index = shells.of_triangle[t];
    if (index == kNone) continue;
    Shell& shell = shells.list[index];
    const auto [a, b, c] = surface.points(t);
    if (shell.bounds.empty()) apexes[index] = a;
    shell.bounds.extend(Bounds3d{min(a, min(b, c)), max(a, max(b, c))});
    shell.volume += dot(surface.area_vector(t), a - apexes[index]) / 3;
    shell.doubled &= surface.roles[t] == Surface::Role::kDoubled;
  }
}

/// For each shell, 1 if it is closed and faces the wrong way.
std::vector<uint8_t> find_inside_out(const Surface& surface, const Shells& shells) {
  std::vector<uint8_t> wrong(shells.list.size());
  const auto sound = [](const Shell& shell) {
    return !shell.closed || (shell.consistent && shell.volume >= 0);
  };
  if (std::ranges::all_of(shells.list, sound)) return wrong;

  for (const auto [index, container] : nest_shells(surface, shells)) {
    const Shell& shell = shells.list[index];
    const bool faces_in = shell.volume < 0;
    bool cavity = false;
    if (container != kNone) {
      const Shell& outer = shells.list[container];
      const bool outer_faces_in = outer.volume < 0;
      const bool in_solid = outer_faces_in == (wrong[container] != 0);
      cavity = in_solid && !(shell.consistent && outer.consistent && faces_in == outer_faces_in);
    }
    wrong[index] = static_cast<uint8_t>(faces_in != cavity);
  }
  return wrong;
}

bool wound_alike(Triangle a, const Triangle& b) {
  std::ranges::rotate(a, std::ranges::find(a, b[0]));
  return a == b;
}

}  // namespace

Orientation orient(Surface& surface) {
  Orientation result = find_sheets(surface);
  Shells& shells = result.shells;
  surface.reverse(result.reversed);
  find_borders(surface, shells);
  if (!surface.junctions.empty()) merge(meet_at_junctions(surface, shells), shells);
  measure(surface, shells);

  const std::vector<uint8_t> inside_out = find_inside_out(surface, shells);
  for (size_t i = 0; i < inside_out.size(); ++i) {
    if (inside_out[i] != 0) shells.list[i].volume *= -1;
  }
  std::vector<uint8_t> turned(surface.triangles.size());
  for (size_t t = 0; t < turned.size(); ++t) {
    if (shells.of_triangle[t] != kNone) turned[t] = inside_out[shells.of_triangle[t]];
  }
  for (const auto [copy, original] : surface.copies) {
    turned[copy] = turned[original];
    if (!wound_alike(surface.triangles[copy], surface.triangles[original])) turned[copy] ^= 1U;
  }
  surface.reverse(turned);
  for (size_t t = 0; t < turned.size(); ++t) result.reversed[t] ^= turned[t];
  return result;
}

}  // namespace raywright
